package dev.rookery.runtime;

import dev.rookery.access.Home;
import dev.rookery.access.Unlocked;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Progress;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Path;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

@ApplicationScoped
@Path("probe")
public class ProbeService implements ProbeApi, Lifecycle {
    private final Home home;
    private final ServiceClient services;

    @Inject
    ProbeService(Home home, ServiceClient services) {
        this.home = home;
        this.services = services;
    }

    public static void main(String[] arguments) {
        ServiceMain.run();
    }

    @Override
    public Values echo(Values request) {
        return request;
    }

    @Override
    public Values relay(Values request) {
        return services.of(ProbeApi.class, CurrentCall.get()).echo(request);
    }

    @Override
    public String variable(Text name) {
        return name.text().equals("PATH") ? CurrentCall.get().searchPath() : System.getenv(name.text());
    }

    @Override
    public String credential(Text name) {
        return Unlocked.redeem(CurrentCall.credentials().receipt()).revealed().get(name.text());
    }

    @Override
    public void fail(Fail request) {
        throw request.failure() == null
                ? new IllegalStateException("hunter2")
                : new RookeryException(request.failure());
    }

    @Override
    public void work(Text fileName) {
        Call call = CurrentCall.get();
        for (long step = 1; !call.cancellation().isCancelled(); step++) {
            call.progress().accept(new Progress(step, null, "Working"));
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
        home.write(fileName.text(), new byte[0]);
        throw Cancellation.failure();
    }

    @Override
    public void start() {
        home.write("started", new byte[0]);
    }

    @Override
    public Optional<String> busyWith() {
        return Optional.of("a job").filter(job -> Files.exists(home.file("job")));
    }

    @Override
    public void stop() {
        home.write("stopped", new byte[0]);
    }
}
