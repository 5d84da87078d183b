package dev.rookery.runtime;

import dev.rookery.access.Home;
import dev.rookery.client.HostFiles;
import dev.rookery.client.LocalHost;
import dev.rookery.contracts.RookeryException;
import java.time.Duration;
import java.util.logging.Level;
import java.util.logging.Logger;

/** The local service host: every service on the class path in one process, on loopback, one per home. */
public final class ServiceHost {
    private static final Duration IDLE_LIMIT = Duration.ofSeconds(Long.getLong("rookery.idleSeconds", 15 * 60));

    private ServiceHost() {}

    public static void main(String[] arguments) throws InterruptedException {
        HostFiles files = new HostFiles(Home.fromEnvironment());
        start(files);
        Activity activity = ServiceMain.process().activity();
        // Without its address, as when the home was deleted, nobody can reach or stop this process.
        while (!activity.endIfIdleFor(IDLE_LIMIT) && isReachable(files)) {
            Thread.sleep(Duration.ofSeconds(1));
        }
        System.exit(0);
    }

    /** Returns once the host answers. Exits if it cannot, or if the home has a host already. */
    public static void start(HostFiles files) {
        ServiceMain.configureJvm();
        Logger log = Logger.getLogger(ServiceHost.class.getName());
        try {
            if (!files.claim()) {
                log.info("This home has a service host already");
                System.exit(0);
            }
            log.info("The service host starts, pid " + ProcessHandle.current().pid());
            System.setProperty("server.host", "127.0.0.1");
            System.setProperty("server.port", "0");
            // Helidon builds the document before it answers, which takes a quarter of the start, and more per service.
            System.setProperty("openapi.enabled", "false");
            System.setProperty("mp.openapi.scan.disable", "true");
            int port = ServiceMain.startServer();
            ServiceProcess process = ServiceMain.process();
            process.beforeEnd(files::withdraw);
            files.publish(port, System.getProperty(LocalHost.BUILD, ""));
            process.activity().startServices();
        } catch (RuntimeException e) {
            log.log(Level.SEVERE, "The service host cannot start: " + e, e);
            System.exit(1);
        }
    }

    private static boolean isReachable(HostFiles files) {
        try {
            return files.published()
                    .filter(host -> host.pid() == ProcessHandle.current().pid())
                    .isPresent();
        } catch (RookeryException unreadable) {
            return false;
        }
    }
}
