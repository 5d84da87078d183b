package dev.rookery.processes;

/**
 * Ends a process that has gone deaf. Helidon stops listening for good when one accept fails, as on a full heap or with
 * no file left to open, and tells nobody. A process that has ended can be started again.
 */
public final class ListenerWatch {
    /** Helidon's name for the thread that accepts connections. */
    private static final String THREAD = "server-@default-listener";

    private ListenerWatch() {}

    /** Comes after the server has started. */
    public static void start() {
        Thread listener = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals(THREAD))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("There is no thread " + THREAD));
        Thread.ofPlatform().daemon().name("listener-watch").start(() -> {
            try {
                listener.join();
                // In an orderly end the JVM is exiting already, and this changes nothing.
                System.exit(1);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
    }
}
