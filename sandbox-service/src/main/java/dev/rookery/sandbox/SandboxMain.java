package dev.rookery.sandbox;

import dev.rookery.runtime.ServiceMain;

/** sandbox-service as a process of its own. */
public final class SandboxMain {
    private SandboxMain() {}

    public static void main(String[] arguments) {
        ServiceMain.run();
    }
}
