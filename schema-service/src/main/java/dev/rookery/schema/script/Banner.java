package dev.rookery.schema.script;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a banner stands in a script's text.
 *
 * @param end the offset after its last line end
 * @param line its first line, from 1
 * @param lineAfter the line at {@code end}
 */
record Banner(String number, String title, int start, int end, int line, int lineAfter) {
    private static final Pattern RULE = Pattern.compile("-- #++\\s*+");
    private static final Pattern TITLE = Pattern.compile("-- MSM Section (\\d{3}):(.*)", Pattern.DOTALL);
    private static final Pattern DASHES = Pattern.compile("-- -{10,}+\\s*+");
    private static final Pattern STRAY_TITLE =
            Pattern.compile("(?is)(?:-- #{10,}+.{0,4}|\\s*+-++\\s*+)MSM\\s*+Section\\s*+\\d++\\s*+:");
    private static final Pattern MISSPELT_TITLE =
            Pattern.compile("(?i)[\\s#-]*+(?:MSM[\\s_-]*+Sec|(?:MSM[\\sa-z]{0,12}|Section\\s?)\\d{3}\\s?:)"
                    // One slip anywhere before the number.
                    + "|(?s-i:.{0,4}MSM.{0,12}\\d{3}:|.{0,8}Section \\d{3}:)");

    /** Refuses a damaged banner, whose section would else pass for the end of the one before. */
    static List<Banner> findAll(String text, String name) {
        List<Banner> banners = new ArrayList<>();
        for (Line line = Line.first(text); line.exists(); ) {
            if (!line.startsWithDash()) {
                line = line.next();
            } else if (line.matches(RULE) && line.next().matches(TITLE)) {
                Line after = afterBanner(line.next().next());
                Matcher title = line.next().matcher(TITLE);
                title.matches();
                banners.add(new Banner(
                        title.group(1), title.group(2).strip(), line.start, after.start, line.number, after.number));
                line = after;
            } else {
                refuseIfDamaged(line, name);
                line = line.next();
            }
        }
        return banners;
    }

    /** Early projects have no closing rule. */
    private static Line afterBanner(Line afterTitle) {
        Line line = afterComments(afterTitle);
        return line.matches(RULE) && !line.next().matches(TITLE) ? line.next() : line;
    }

    /** Stops at a rule, and at a title that has lost its own. */
    private static Line afterComments(Line from) {
        Line line = from;
        while (line.isComment() && !line.matches(RULE) && !line.matches(TITLE)) {
            line = line.next();
        }
        return line;
    }

    private static void refuseIfDamaged(Line line, String name) {
        Line next = line.next();
        boolean damaged = line.matches(RULE)
                ? next.matcher(MISSPELT_TITLE).lookingAt()
                        || (next.matches(DASHES) && afterComments(next).matches(RULE))
                : line.matcher(STRAY_TITLE).lookingAt();
        if (damaged) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The section banner at line %d of %s is damaged.".formatted(line.number, name),
                    "A banner starts with the line `-- ####` and then one such as `-- MSM Section 140: Tables`, both from the first column.");
        }
    }

    /** @param end before the line end */
    private record Line(String text, char separator, int start, int end, int number) {
        static Line first(String text) {
            char separator = SectionedScript.lineEnd(text).equals("\r") ? '\r' : '\n';
            return at(text, separator, text.startsWith(SectionedScript.BYTE_ORDER_MARK) ? 1 : 0, 1);
        }

        private static Line at(String text, char separator, int start, int number) {
            int end = text.indexOf(separator, start);
            return new Line(text, separator, start, end < 0 ? text.length() : end, number);
        }

        Line next() {
            return at(text, separator, Math.min(end + 1, text.length()), number + 1);
        }

        boolean exists() {
            return start < text.length();
        }

        boolean startsWithDash() {
            int at = start;
            while (at < end && Character.isWhitespace(text.charAt(at))) {
                at++;
            }
            return at < end && text.charAt(at) == '-';
        }

        boolean isComment() {
            return text.startsWith("--", start);
        }

        Matcher matcher(Pattern pattern) {
            return pattern.matcher(text).region(start, end);
        }

        boolean matches(Pattern pattern) {
            return matcher(pattern).matches();
        }
    }
}
