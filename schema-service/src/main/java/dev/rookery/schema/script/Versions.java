package dev.rookery.schema.script;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The version of a schema. */
public record Version(int major, int minor, int patch) implements Comparable<Version> {
    /** What a schema shows while a deployment runs, and after one broke off. */
    public static final Version IN_PROGRESS = new Version(0, 0, 0);

    /** Two of them go into the name of a procedure, which has 64 characters. */
    private static final int LONGEST = 24;

    private static final String NUMBER = "(0|[1-9]\\d{0,8})";
    private static final Pattern FORM = Pattern.compile(NUMBER + "\\." + NUMBER + "\\." + NUMBER);
    private static final Comparator<Version> ORDER = Comparator.comparingInt(Version::major)
            .thenComparingInt(Version::minor)
            .thenComparingInt(Version::patch);

    /** Any version that a release can have. */
    public static Version parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        if (!form.matches() || form.group().length() > LONGEST) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"%.40s\" is not a version.".formatted(text),
                    "Write three numbers without leading zeros, such as 1.2.0, in at most %d characters."
                            .formatted(LONGEST));
        }
        Version version = new Version(
                Integer.parseInt(form.group(1)), Integer.parseInt(form.group(2)), Integer.parseInt(form.group(3)));
        if (version.equals(IN_PROGRESS)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The version 0.0.0 marks a deployment in progress.",
                    "Use 0.0.1 or higher.");
        }
        return version;
    }

    public Version nextPatch() {
        return parse(major + "." + minor + "." + (patch + 1));
    }

    public boolean isAfter(Version other) {
        return compareTo(other) > 0;
    }

    public List<Integer> numbers() {
        return List.of(major, minor, patch);
    }

    @Override
    public int compareTo(Version other) {
        return ORDER.compare(this, other);
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch;
    }
}
