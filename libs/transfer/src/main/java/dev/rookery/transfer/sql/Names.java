package dev.rookery.transfer.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** Writes names and text into SQL, and reads names as users write them. */
public final class Names {
    private static final int MOST_LISTED = 200;

    private Names() {}

    public static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    public static String quote(String schema, String name) {
        return quote(schema) + "." + quote(name);
    }

    public static String quoteAll(List<String> names) {
        return names.stream().map(Names::quote).collect(Collectors.joining(","));
    }

    /** For a session with backslash escapes. It stays on one line. */
    public static String literal(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "\\'")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                        .replace("\0", "\\0")
                + "'";
    }

    public static String hex(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    /** Such as {@code 1 table} or {@code 2,000 tables}. */
    public static String count(long number, String noun) {
        return "%,d %s%s".formatted(number, noun, number == 1 ? "" : "s");
    }

    /** For a message. */
    public static String list(Collection<?> items) {
        String shown = items.stream().limit(MOST_LISTED).map(Object::toString).collect(Collectors.joining(", "));
        return items.size() <= MOST_LISTED ? shown : shown + " and " + (items.size() - MOST_LISTED) + " more";
    }

    /** Cuts at each separator outside quotes. Empty if a quote is left open or text follows one. */
    public static List<String> split(String text, char separator, String quotes) {
        List<String> parts = new ArrayList<>();
        for (int at = 0; at <= text.length(); at++) {
            StringBuilder part = new StringBuilder();
            if (at < text.length() && quotes.indexOf(text.charAt(at)) >= 0) {
                at = unquote(text, at, part);
                if (at < 0 || (at < text.length() && text.charAt(at) != separator)) {
                    return List.of();
                }
            }
            while (at < text.length() && text.charAt(at) != separator) {
                part.append(text.charAt(at++));
            }
            parts.add(part.toString());
        }
        return parts;
    }

    /** Returns the offset after the closing quote, or -1. */
    static int unquote(String text, int start, StringBuilder content) {
        char quote = text.charAt(start);
        for (int at = start + 1; at < text.length(); at++) {
            char c = text.charAt(at);
            boolean more = at + 1 < text.length();
            if (c == '\\' && quote != '`' && more) {
                char escaped = text.charAt(++at);
                int known = "nr0".indexOf(escaped);
                content.append(known < 0 ? escaped : "\n\r\0".charAt(known));
            } else if (c != quote) {
                content.append(c);
            } else if (more && text.charAt(at + 1) == quote) {
                content.append(text.charAt(at++));
            } else {
                return at + 1;
            }
        }
        return -1;
    }
}
