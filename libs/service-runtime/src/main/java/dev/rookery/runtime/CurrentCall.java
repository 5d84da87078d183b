package dev.rookery.runtime;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Credentials;
import dev.rookery.contracts.service.Call;

/** The call that this thread serves. A resource reads it and hands it to plain code as an argument. */
public final class CurrentCall {
    private static final ThreadLocal<Call> CURRENT = new ThreadLocal<>();

    private static final ThreadLocal<Credentials> CREDENTIALS = new ThreadLocal<>();

    private CurrentCall() {}

    public static Call get() {
        return requireNonNull(CURRENT.get(), "this thread serves no call");
    }

    /**
     * The storage variables of this call's caller; in a process of its own, that process's. Work that outlives the
     * call stores their {@link Credentials#receipt}.
     */
    public static Credentials credentials() {
        return requireNonNull(CREDENTIALS.get(), "this thread serves no call");
    }

    static void during(Call call, Credentials credentials, Runnable work) {
        CREDENTIALS.set(credentials);
        CURRENT.set(call);
        try {
            work.run();
        } finally {
            CURRENT.remove();
            CREDENTIALS.remove();
        }
    }
}
