package dev.rookery.runtime;

import dev.rookery.access.Home;
import dev.rookery.client.Operation;
import dev.rookery.contracts.service.Service;
import io.helidon.microprofile.server.ServerCdiExtension;
import jakarta.annotation.Priority;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.BeforeDestroyed;
import jakarta.enterprise.context.Initialized;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.interceptor.Interceptor;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Joins the services on the class path to Helidon's server, from its start to its end. */
@Singleton
class ServiceProcess {
    private static final Duration ENDS_WITHIN = Duration.ofSeconds(30);

    private final Home home;
    private final Activity activity;
    private volatile Runnable beforeEnd = () -> {};

    @Inject
    ServiceProcess(Home home, Instance<Lifecycle> services) {
        this.home = home;
        activity = new Activity(services.stream().toList());
    }

    Activity activity() {
        return activity;
    }

    void beforeEnd(Runnable action) {
        beforeEnd = action;
    }

    @Produces
    @Readiness
    HealthCheck readiness() {
        return () ->
                HealthCheckResponse.named("services").status(activity.isReady()).build();
    }

    void addRoutes(
            @Observes @Priority(Interceptor.Priority.APPLICATION) @Initialized(ApplicationScoped.class) Object event,
            BeanManager beans) {
        List<String> services = beans.getBeans(Object.class).stream()
                .flatMap(bean -> Stream.of(bean.getBeanClass().getInterfaces()))
                .filter(type -> type.isAnnotationPresent(Service.class))
                .map(Operation::serviceName)
                .distinct()
                .sorted()
                .toList();
        new ControlRoutes(activity, services)
                .addTo(beans.getExtension(ServerCdiExtension.class)
                        .serverRoutingBuilder()
                        .addFilter(new CallFilter(home, activity)));
    }

    /** Comes before Helidon stops the server, so that cancelled calls still get their answers out. */
    void end(
            @Observes @Priority(Interceptor.Priority.PLATFORM_BEFORE - 1) @BeforeDestroyed(ApplicationScoped.class)
                    Object event) {
        CompletableFuture.delayedExecutor(ENDS_WITHIN.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> Runtime.getRuntime().halt(1));
        beforeEnd.run();
        activity.end();
    }
}
