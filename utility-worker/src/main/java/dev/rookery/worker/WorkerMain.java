package dev.rookery.worker;

import dev.rookery.runtime.ServiceMain;

/** utility-worker as a process of its own. */
public final class WorkerMain {
    private WorkerMain() {}

    public static void main(String[] arguments) {
        ServiceMain.run();
    }
}
