package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.transfer.sql.Names;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A dialect: the five clauses of LOAD DATA that say how rows are written as text. */
public record RowFormat(
        String fieldsTerminatedBy,
        String fieldsEnclosedBy,
        boolean fieldsOptionallyEnclosed,
        String fieldsEscapedBy,
        String linesTerminatedBy) {
    public static final RowFormat DEFAULT = new RowFormat("\t", "", false, "\\", "\n");
    public static final Map<String, RowFormat> PRESETS = Map.of(
            "default", DEFAULT,
            "csv", new RowFormat(",", "\"", true, "\\", "\r\n"),
            "tsv", new RowFormat("\t", "\"", true, "\\", "\r\n"),
            "csv-unix", new RowFormat(",", "\"", false, "\\", "\n"),
            "csv-rfc-unix", new RowFormat(",", "\"", true, "", "\n"));

    /** Stands for a mark that the format does not have; no byte equals it. */
    static final int ABSENT = 1000;

    private static final int LONGEST_TERMINATOR = 16;

    public String extension() {
        return !PRESETS.containsValue(this) ? "txt" : fieldsTerminatedBy.equals(",") ? "csv" : "tsv";
    }

    /** Why rows written this way could be misread, if they could. */
    public Optional<String> flaw() {
        if (fieldsEnclosedBy.length() > 1 || fieldsEscapedBy.length() > 1) {
            return Optional.of("the enclosure and the escape are one character at most");
        }
        if (Stream.of(fieldsTerminatedBy, linesTerminatedBy)
                .anyMatch(mark -> mark.isEmpty() || mark.length() > LONGEST_TERMINATOR)) {
            return Optional.of("a terminator has 1 to " + LONGEST_TERMINATOR + " characters");
        }
        if (fieldsEnclosedBy.isEmpty() && fieldsEscapedBy.isEmpty()) {
            return Optional.of("an enclosure or an escape is needed");
        }
        String starts = fieldsEnclosedBy + fieldsEscapedBy + fieldsTerminatedBy.charAt(0) + linesTerminatedBy.charAt(0);
        String tails = fieldsTerminatedBy.substring(1) + linesTerminatedBy.substring(1);
        if (starts.chars().distinct().count() < starts.length()
                || (fieldsEnclosedBy + fieldsEscapedBy).chars().anyMatch(c -> tails.indexOf(c) >= 0)) {
            return Optional.of(
                    "the enclosure, the escape and the two terminators must start with different characters");
        }
        if ((starts + tails).chars().anyMatch(c -> c > 127)
                || starts.chars().anyMatch(c -> Character.isLetterOrDigit(c) || "+-.".indexOf(c) >= 0)) {
            return Optional.of("marks are ASCII, and none starts with a letter, a digit, a sign or a point");
        }
        return Optional.empty();
    }

    public String loadDataClauses() {
        return "FIELDS TERMINATED BY %s %sENCLOSED BY %s ESCAPED BY %s LINES TERMINATED BY %s"
                .formatted(
                        Names.literal(fieldsTerminatedBy),
                        fieldsOptionallyEnclosed ? "OPTIONALLY " : "",
                        Names.literal(fieldsEnclosedBy),
                        Names.literal(fieldsEscapedBy),
                        Names.literal(linesTerminatedBy));
    }

    static int firstByte(String mark) {
        return mark.isEmpty() ? ABSENT : mark.getBytes(UTF_8)[0];
    }
}
