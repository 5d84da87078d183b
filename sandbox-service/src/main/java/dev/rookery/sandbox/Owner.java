package dev.rookery.sandbox;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/**
 * The task or call that a sandbox was made for, which alone may remove it unasked.
 *
 * @param lender of a sandbox that lasts for one call: the process that made it; else empty
 */
record Owner(String id, String lender) {
    private static final String FORMAT = "1";

    static Owner ofTask(String id) {
        return new Owner(id, "");
    }

    static Owner ofCall(String id) {
        return new Owner(id, identity(ProcessHandle.current()));
    }

    static Optional<Owner> of(Instance instance) {
        return instance.recorded("owner")
                .map(text -> text.split(" ", 3))
                .filter(parts -> parts.length > 1 && parts[0].equals(FORMAT))
                .map(parts -> new Owner(parts[1], parts.length > 2 ? parts[2] : ""));
    }

    void mark(Instance instance) throws IOException {
        Instance.replace(instance.path().resolve("owner"), String.join(" ", FORMAT, id, lender) + "\n");
    }

    boolean hasDied() {
        return !lender.isEmpty()
                && ProcessHandle.of(Long.parseLong(lender.split("@")[0]))
                        .filter(process -> identity(process).equals(lender))
                        .isEmpty();
    }

    private static String identity(ProcessHandle process) {
        return process.pid() + "@"
                + process.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
    }
}
