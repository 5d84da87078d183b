package dev.rookery.schema.script;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The versions that a schema can have. */
public final class Versions {
    /** What a schema shows while a deployment runs, and after one broke off. */
    public static final Version IN_PROGRESS = new Version(0, 0, 0);

    /** Two of them go into the name of a procedure, which has 64 characters. */
    private static final int LONGEST = 24;

    private static final String NUMBER = "(0|[1-9]\\d{0,8})";
    private static final Pattern FORM = Pattern.compile(NUMBER + "\\." + NUMBER + "\\." + NUMBER);

    private Versions() {}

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

    public static Version nextPatch(Version version) {
        return parse(new Version(version.major(), version.minor(), version.patch() + 1).toString());
    }
}
