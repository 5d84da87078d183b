package dev.rookery.sql.format;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.Locale;

/**
 * How formatted SQL looks.
 *
 * @param lineWidth in characters; 0 for no limit
 * @param indent one level, as blanks or a tab
 */
public record Style(int lineWidth, boolean upperCaseKeywords, String indent) {
    public static final Style DEFAULT = of(80, "upper", "2");

    /** From the words that users write: {@code upper} or {@code lower}, and {@code 2}, {@code 4} or {@code tab}. */
    public static Style of(int lineWidth, String keywordCase, String indent) {
        if (lineWidth < 0) {
            throw invalid("line width", lineWidth, "0 for no limit, or a width such as 80");
        }
        if (!keywordCase.equalsIgnoreCase("upper") && !keywordCase.equalsIgnoreCase("lower")) {
            throw invalid("keyword case", keywordCase, "upper or lower");
        }
        String level = switch (indent.toLowerCase(Locale.ROOT)) {
            case "2" -> "  ";
            case "4" -> "    ";
            case "tab" -> "\t";
            default -> throw invalid("indent", indent, "2, 4 or tab");
        };
        return new Style(lineWidth, keywordCase.equalsIgnoreCase("upper"), level);
    }

    private static RookeryException invalid(String what, Object value, String choices) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT, "The %s cannot be %s.".formatted(what, value), "Use " + choices + ".");
    }
}
