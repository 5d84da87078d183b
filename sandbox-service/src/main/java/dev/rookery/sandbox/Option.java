package dev.rookery.sandbox;

import dev.rookery.processes.Processes;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One line of an option file.
 *
 * @param name with underscores for hyphens
 * @param value null for a switch
 */
record Option(String name, @Nullable String value) {
    private static final Pattern LINE =
            Pattern.compile("\\s*([\\w.-]+)\\s*=\\s*(?:([\"'])(.*)\\2|([^#]*?))\\s*(?:#.*)?");

    /** Empty for a line that gives no value. */
    static Optional<Option> read(String line) {
        Matcher parts = LINE.matcher(line);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String value = parts.group(parts.group(2) == null ? 4 : 3);
        return Optional.of(new Option(parts.group(1).replace('-', '_'), value.replaceAll("\\\\([\\\\\"'])", "$1")));
    }

    static Option of(String name, Object value) {
        return new Option(name, value.toString());
    }

    /** The value as one path, and as a list of them. */
    Stream<String> pathCandidates() {
        return value == null
                ? Stream.empty()
                : Stream.concat(Stream.of(value), Stream.of(value.split(Processes.WINDOWS ? "[;,]" : "[;:,]")))
                        .map(String::strip);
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
