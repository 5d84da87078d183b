package dev.rookery.schema.project;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.sql.Names;
import java.util.regex.Pattern;

/** The name of a project's schema. It may hold placeholders. */
public record SchemaName(String text) {
    private static final int LONGEST = 64;
    private static final Pattern PLAIN = Pattern.compile("(?!\\$|\\d+$)[\\w$]+");
    private static final Pattern UNFIT = Pattern.compile("[\\p{Cc}\\p{Cs}\\u2028\\u2029\\x{10000}-\\x{10FFFF}]|\\s$");

    public SchemaName {
        String rest = Placeholders.replace(text, name -> "");
        if (rest.isEmpty() || rest.length() > LONGEST || UNFIT.matcher(rest).find()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "No schema can be named \"%.100s\".".formatted(text),
                    "Use 1 to 64 characters, with no control character, no emoji and no blank at the end.");
        }
        if (!rest.equals(text) && !rest.matches("\\w+")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The schema name %s has placeholders, so it is written without quotes.".formatted(text),
                    "Use only letters, digits and _ beside them.");
        }
    }

    boolean isPlain() {
        return PLAIN.matcher(text).matches();
    }

    /** A placeholder is a comment, which backticks would make part of the name. */
    String sql() {
        return Placeholders.namesIn(text).isEmpty() ? Names.quote(text) : text;
    }

    String fileName() {
        return text.replaceAll("\\s+", "_").replaceAll("[\\\\/:*?\"<>|]", "");
    }
}
