package dev.rookery.runtime;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.service.Call;

/** The call that this thread serves. A resource reads it and hands it to plain code as an argument. */
public final class CurrentCall {
    private static final ThreadLocal<Call> CURRENT = new ThreadLocal<>();

    private CurrentCall() {}

    public static Call get() {
        return requireNonNull(CURRENT.get(), "this thread serves no call");
    }

    static void during(Call call, Runnable work) {
        CURRENT.set(call);
        try {
            work.run();
        } finally {
            CURRENT.remove();
        }
    }
}
