package dev.rookery.contracts.util;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The last three never change. */
public enum TaskStatus {
    PENDING,
    RUNNING,
    COMPLETED,
    FAILED,
    CANCELLED;

    public boolean isFinished() {
        return this != PENDING && this != RUNNING;
    }

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
