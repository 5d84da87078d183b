package dev.rookery.contracts.util;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much a task's message matters. */
public enum MessageLevel {
    STATUS,
    INFO,
    NOTE,
    WARNING,
    ERROR;

    @JsonValue
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
