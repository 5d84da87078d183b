package dev.rookery.contracts.service;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.Cancellation;
import java.util.HexFormat;
import java.util.function.Consumer;

/**
 * What travels with a request beside its body. Both ends hold one: a cancellation flows to the service, and progress
 * flows back. A service that calls another passes its own on.
 *
 * @param requestId shows in the log of every process that works on the request
 * @param searchPath the caller's PATH, which the shared service host cannot inherit
 */
public record Call(String requestId, String searchPath, Cancellation cancellation, Consumer<Progress> progress) {
    /** A new request that starts in this process. */
    public static Call start(Cancellation cancellation, Consumer<Progress> progress) {
        return new Call(newId(), ownSearchPath(), cancellation, progress);
    }

    /** A new request that nobody watches or cancels. */
    public static Call start() {
        return start(new Cancellation(), ignored -> {});
    }

    public static String newId() {
        return HexFormat.of()
                .toHexDigits(java.util.concurrent.ThreadLocalRandom.current().nextLong());
    }

    public static String ownSearchPath() {
        return requireNonNullElse(System.getenv("PATH"), "");
    }
}
