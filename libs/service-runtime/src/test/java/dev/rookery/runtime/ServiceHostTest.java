package dev.rookery.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.client.LocalHost;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.service.Call;
import dev.rookery.runtime.ProbeApi.Text;
import dev.rookery.runtime.ProbeApi.Values;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceHostTest {
    private static final Values HELLO = new Values("hello", null, null);

    @TempDir
    Path folder;

    private TestingServices services;
    private Home home;

    @BeforeEach
    void makeHome() {
        services = TestingServices.ofClassPath(folder);
        home = new Home(services.rookery().home());
    }

    @AfterEach
    void endHosts() {
        services.close();
    }

    @Test
    void itInheritsNothingAndServicesCallEachOtherInIt() {
        Call call = new Call("relayed", "/ü/bin:/b c", new Cancellation(), progress -> {});
        ProbeApi probe = client("build").of(ProbeApi.class, call);

        assertThat(probe.relay(HELLO)).isEqualTo(HELLO);
        assertThat(probe.variable(new Text("PATH"))).isEqualTo("/ü/bin:/b c");
        assertThat(System.getenv("JAVA_HOME")).isNotNull();
        assertThat(probe.variable(new Text("JAVA_HOME"))).isNull();
        assertThat(services.log()).contains("request relayed /probe/relay", "request relayed /probe/echo");
        assertThat(ProcessHandle.current().descendants()).doesNotContain(host());

        Text key = new Text("AWS_SECRET_ACCESS_KEY");
        ProbeApi first =
                new ServiceClient(home, Map.of(key.text(), "first-kéy", "OTHER", "x")).of(ProbeApi.class, call);
        ProbeApi second = new ServiceClient(home, Map.of(key.text(), "second-key")).of(ProbeApi.class, call);
        assertThat(List.of(first.credential(key), second.credential(key), first.credential(key)))
                .containsExactly("first-kéy", "second-key", "first-kéy");
        assertThat(probe.credential(key)).as("of a caller that has none").isNull();
        assertThat(first.credential(new Text("OTHER"))).isNull();
        assertThat(first.variable(key)).as("in the host's environment").isNull();
        assertThat(services.log()).doesNotContain("first-k", "second-key");
    }

    @Test
    void aCrashFailsTheCallInFlightAndTheNextCallStartsANewHost() throws IOException {
        Call crashing =
                Call.start(new Cancellation(), progress -> services.hosts().forEach(ProcessHandle::destroyForcibly));

        assertThatThrownBy(() -> client("build").of(ProbeApi.class, crashing).work(new Text("unused")))
                .hasMessageContainingAll("probe-service", "may or may not");

        await().until(() -> new LocalHost(home).running().isEmpty());
        int stalePort =
                Json.MAPPER.readTree(home.file("service-host.json")).get("port").asInt();
        try (ServerSocket squatter = new ServerSocket(stalePort, 1, InetAddress.getLoopbackAddress())) {
            assertThat(probe("build").echo(HELLO)).isEqualTo(HELLO);
            squatter.setSoTimeout(1);
            assertThatThrownBy(squatter::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    @Test
    void aHostThatCanNoLongerListenEndsAndIsReplaced() throws IOException {
        probe("build").echo(HELLO);
        ProcessHandle deaf = host();
        URI address = new LocalHost(home).running().orElseThrow().uri();
        TestingRookery.finish(new ProcessBuilder("prlimit", "--pid=" + deaf.pid(), "--nofile=1"), "");

        new Socket(address.getHost(), address.getPort()).close();

        await().atMost(Duration.ofMinutes(1)).until(() -> services.hosts().isEmpty());
        assertThat(probe("build").echo(HELLO)).isEqualTo(HELLO);
    }

    @Test
    void aFrozenHostFailsTheCallAndCanBeStopped() {
        probe("build").echo(HELLO);
        TestingServices.signal("STOP", host().pid());

        assertThatThrownBy(() -> probe("build").echo(HELLO))
                .hasMessageContainingAll("probe-service", "has not answered");
        assertThat(new LocalHost(home).stop()).isPresent();
        assertThat(services.hosts()).isEmpty();
    }

    @Test
    void anotherBuildReplacesItOnceItsJobIsDone() throws IOException {
        services.ofBuild("newer");
        probe("build").echo(HELLO);
        ProcessHandle older = host();
        await().until(() -> Files.exists(home.file("started")));

        Files.createFile(home.file("job"));
        probe("newer").echo(HELLO);
        assertThat(host()).isEqualTo(older);

        Files.delete(home.file("job"));
        probe("newer").echo(HELLO);
        assertThat(new LocalHost(home).running().orElseThrow().build()).endsWith("newer");
        assertThat(host()).isNotEqualTo(older);
        assertThat(home.file("stopped")).exists();
    }

    @Test
    void itExitsWhenIdleButNotDuringAJob() throws IOException {
        services.ofBuild("impatient", "-Drookery.idleSeconds=1");
        home.write("job", new byte[0]);
        probe("impatient").echo(HELLO);

        await().during(Duration.ofSeconds(3)).until(() -> services.hosts().size() == 1);
        Files.delete(home.file("job"));
        await().atMost(Duration.ofMinutes(1)).until(() -> services.hosts().isEmpty());
        assertThat(home.file("service-host.json")).doesNotExist();
    }

    @Test
    void stoppingCancelsTheCallsInFlight() {
        CountDownLatch working = new CountDownLatch(1);
        ProbeApi probe =
                client("build").of(ProbeApi.class, Call.start(new Cancellation(), progress -> working.countDown()));
        CompletableFuture<Void> call = CompletableFuture.runAsync(() -> probe.work(new Text("undone")));
        await().atMost(Duration.ofMinutes(1)).until(() -> working.getCount() == 0);

        new LocalHost(home).stop();

        assertThatThrownBy(call::join).hasMessageContaining("cancelled");
        assertThat(List.of(home.file("undone"), home.file("stopped"))).allMatch(Files::exists);
        assertThat(services.hosts()).isEmpty();
    }

    @Test
    void aHostThatCannotStartSaysWhy() {
        services.ofBuild("broken", "-XX:+NoSuchOption");

        assertThatThrownBy(() -> probe("broken").echo(HELLO)).hasMessageContainingAll("probe-service", "NoSuchOption");
    }

    private ServiceClient client(String build) {
        System.setProperty(LocalHost.BUILD, folder.resolve(build).toString());
        return new ServiceClient(home, Map.of());
    }

    private ProbeApi probe(String build) {
        return client(build).of(ProbeApi.class, Call.start());
    }

    private ProcessHandle host() {
        assertThat(services.hosts()).hasSize(1);
        return services.hosts().getFirst();
    }
}
