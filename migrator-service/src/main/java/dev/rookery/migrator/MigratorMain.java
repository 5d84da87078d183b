package dev.rookery.migrator;

import dev.rookery.runtime.ServiceMain;

/** migrator-service as a process of its own. */
public final class MigratorMain {
    private MigratorMain() {}

    public static void main(String[] arguments) {
        ServiceMain.run();
    }
}
