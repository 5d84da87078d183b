package dev.rookery.transfer.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.transfer.sql.Tokens;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Finds the values that the server changes without a warning. It warns of all others itself. */
public final class Coercions {
    private static final Pattern SCALE = Pattern.compile("\\w+\\((?:\\d+,)?(\\d+)\\).*");

    /** Throws {@link BadValue}. The value is not NULL. */
    public interface Check {
        void check(byte[] text, int from, int to);
    }

    private Coercions() {}

    /** Null if no value of the column needs a look. */
    public static @Nullable Check of(Column column) {
        Matcher size = SCALE.matcher(column.columnType());
        int scale = size.matches() ? Integer.parseInt(size.group(1)) : 0;
        if (column.family() == Column.Family.INTEGER) {
            return (text, from, to) -> checkWhole(column, text, from, to);
        }
        return switch (column.dataType()) {
            case "float", "double" ->
                size.matches() ? (text, from, to) -> checkScale(column, scale, text, from, to) : null;
            case "year" -> Coercions::checkYear;
            case "date", "datetime", "timestamp" ->
                (text, from, to) -> {
                    checkYearFirst(text, from, to);
                    checkFraction(column, scale, text, from + 10, to, from);
                };
            case "time" -> (text, from, to) -> checkFraction(column, scale, text, from, to, from);
            case "enum", "set" -> {
                Set<String> members = members(column);
                yield (text, from, to) -> checkMember(members, text, from, to);
            }
            default -> null;
        };
    }

    /** As {@link #of}, for values that were stored elsewhere: those must not lose digits to a FLOAT or DOUBLE either. */
    public static @Nullable Check ofStored(Column column) {
        if (column.family() != Column.Family.FLOATING) {
            return of(column);
        }
        Matcher size = SCALE.matcher(column.columnType());
        Integer scale = size.matches() ? Integer.valueOf(size.group(1)) : null;
        return (text, from, to) -> checkDigits(column, scale, string(text, from, to));
    }

    public static Set<String> members(Column column) {
        return Tokens.of(column.columnType()).group(1).stream()
                .map(member -> member.name(0))
                .collect(Collectors.toSet());
    }

    private static void checkWhole(Column column, byte[] text, int from, int to) {
        if (digitsEnd(text, from < to && text[from] == '-' ? from + 1 : from, to) < to) {
            checkScale(column, 0, text, from, to);
        }
    }

    private static void checkScale(Column column, int scale, byte[] text, int from, int to) {
        String value = string(text, from, to);
        boolean rounded;
        try {
            rounded = value.length() < 400
                    && new BigDecimal(value.strip()).stripTrailingZeros().scale() > scale;
        } catch (NumberFormatException | ArithmeticException leftToTheServer) {
            return;
        }
        if (rounded) {
            throw new BadValue(value, "would be rounded to fit " + column.columnType());
        }
    }

    private static void checkDigits(Column column, @Nullable Integer scale, String value) {
        try {
            double parsed = Double.parseDouble(value);
            double rounded = scale == null
                    ? parsed
                    : BigDecimal.valueOf(parsed)
                            .setScale(scale, RoundingMode.HALF_EVEN)
                            .doubleValue();
            double stored = column.dataType().equals("float") ? (float) rounded : rounded;
            if (DoubleText.of(stored).equals(value) || value.equals(DoubleText.NEGATIVE_FLOAT_ZERO)) {
                return;
            }
            BigDecimal meant = new BigDecimal(value).stripTrailingZeros();
            if (BigDecimal.valueOf(stored).compareTo(meant) != 0
                    && new BigDecimal(stored)
                                    .round(new MathContext(meant.precision()))
                                    .compareTo(meant)
                            != 0) {
                throw new BadValue(value, "has more digits than " + column.columnType() + " keeps");
            }
        } catch (NumberFormatException noNumberOrOutOfRange) {
            // The server warns of both.
        }
    }

    private static void checkYear(byte[] text, int from, int to) {
        if (to > from && (to - from != 4 || digitsEnd(text, from, to) < to)) {
            throw new BadValue(string(text, from, to), "is not a year of four digits");
        }
    }

    /** The server takes 03/04/26 for the year 2003. */
    private static void checkYearFirst(byte[] text, int from, int to) {
        int digits = digitsEnd(text, from, to) - from;
        if (to > from && digits != 4 && digits != 8 && digits != 14) {
            throw new BadValue(
                    string(text, from, to),
                    "is not a date that starts with a year of four digits",
                    "Write dates as 2026-04-03, or import a .csv file with no dialect, which takes other spellings too.");
        }
    }

    private static void checkFraction(Column column, int scale, byte[] text, int from, int to, int valueStart) {
        int point = to - 1;
        while (point >= from && text[point] >= '0' && text[point] <= '9') {
            point--;
        }
        // In 10.30.45 the last point parts no fraction off.
        if (point < from || text[point] != '.' || (point - 3 >= from && text[point - 3] == '.' && to - point == 3)) {
            return;
        }
        for (int at = point + 1 + scale; at < to; at++) {
            if (text[at] != '0') {
                throw new BadValue(
                        string(text, valueStart, to),
                        "has more digits of a second than " + column.columnType() + " keeps");
            }
        }
    }

    /** The server takes a number that is no member for the position of one. */
    private static void checkMember(Set<String> members, byte[] text, int from, int to) {
        if (to > from && text[from] <= '9' && text[from] >= ' ') {
            String value = string(text, from, to).stripTrailing();
            if (!members.contains(value) && value.matches(" *\\+?\\d+")) {
                throw new BadValue(value, "is not one of the column's members");
            }
        }
    }

    private static int digitsEnd(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }

    private static String string(byte[] text, int from, int to) {
        return new String(text, from, to - from, ISO_8859_1);
    }
}
