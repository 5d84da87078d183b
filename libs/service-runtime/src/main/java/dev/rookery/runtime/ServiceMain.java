package dev.rookery.runtime;

import dev.rookery.processes.HeapTrim;
import dev.rookery.processes.ListenerWatch;
import io.helidon.microprofile.server.ServerCdiExtension;
import jakarta.enterprise.inject.spi.CDI;
import java.util.logging.Logger;

/** Starts the services on the class path. {@code SERVER_HOST} and {@code SERVER_PORT} say where they listen. */
public final class ServiceMain {
    private ServiceMain() {}

    /** The body of a service's own {@code main}. */
    public static void run() {
        configureJvm();
        int port = startServer();
        Logger.getLogger(ServiceMain.class.getName()).info("Listening on port " + port);
        process().activity().startServices();
    }

    /** Comes before the first logger and the first virtual thread. */
    static void configureJvm() {
        System.setProperty("java.util.logging.config.class", ServiceLog.class.getName());
        // Virtual threads are not preempted. With one carrier per core, a few calls that compute would leave the
        // callers' questions unanswered, and the service would pass for frozen.
        System.getProperties()
                .putIfAbsent(
                        "jdk.virtualThreadScheduler.parallelism",
                        Integer.toString(Math.max(64, Runtime.getRuntime().availableProcessors())));
        HeapTrim.above(256);
    }

    static int startServer() {
        io.helidon.microprofile.cdi.Main.main(new String[0]);
        ListenerWatch.start();
        return CDI.current()
                .getBeanManager()
                .getExtension(ServerCdiExtension.class)
                .port();
    }

    static ServiceProcess process() {
        return CDI.current().select(ServiceProcess.class).get();
    }
}
