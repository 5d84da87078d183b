package dev.rookery.sqlservice;

import dev.rookery.runtime.ServiceMain;

/** sql-service as a process of its own. */
public final class SqlMain {
    private SqlMain() {}

    public static void main(String[] arguments) {
        ServiceMain.run();
    }
}
