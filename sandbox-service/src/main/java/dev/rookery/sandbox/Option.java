package dev.rookery.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * One line of an option file.
 *
 * @param name with underscores for hyphens
 * @param value null for a switch
 */
record Option(String name, @Nullable String value) {
    static Option of(String name, Object value) {
        return new Option(name, value.toString());
    }

    /** The value stays text, whatever it holds. */
    String line() {
        return value == null
                ? name
                : name + "=\""
                        + value.replace("\\", "\\\\")
                                .replace("\"", "\\\"")
                                .replace("\n", "\\n")
                                .replace("\r", "\\r")
                        + "\"";
    }
}
