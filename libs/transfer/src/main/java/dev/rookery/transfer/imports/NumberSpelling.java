package dev.rookery.transfer.imports;

import dev.rookery.transfer.server.BadValue;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one column, with a decimal point or a decimal comma, groups of digits and a currency sign. */
final class NumberSpelling {
    private static final int LONGEST = 400;
    private static final Pattern CURRENCY = Pattern.compile("\\h*([\\p{Sc}&&[^¢￠]])\\h*");
    private static final Pattern SIGNED = Pattern.compile("\\((.*)\\)|[-−–]\\h*(.*)|(.*)-|\\+?(.*)");
    private static final Pattern WITH_POINT = spelling("\\.", ",");
    private static final Pattern WITH_COMMA = spelling(",", "\\.");

    private final String given;
    private final boolean exact;
    private final Function<String, Optional<Character>> survey;
    private final Doubt<Character> doubt = new Doubt<>("Set the option decimalSeparator to . or ,");

    /** The column's first value with a currency sign. */
    private String priced = "";

    private String currency = "";

    /**
     * @param given the decimal separator; empty if the values must tell
     * @param exact the column keeps every digit, so none may have been lost
     * @param survey finds the decimal separator for a value that has two readings
     */
    NumberSpelling(String given, boolean exact, Function<String, Optional<Character>> survey) {
        this.given = given;
        this.exact = exact;
        this.survey = survey;
    }

    /** The decimal separator that the value proves, if any. */
    static Optional<Character> evidence(String value) {
        boolean point = reading(value, '.') != null;
        return point == (reading(value, ',') != null) ? Optional.empty() : Optional.of(point ? '.' : ',');
    }

    /** As the server reads it. */
    String read(String value) {
        int start = value.charAt(0) == '-' ? 1 : 0;
        int point = digitsEnd(value, start);
        if (point == value.length() && point > start) {
            return value;
        }
        int decimals = value.length() - point - 1;
        if (given.isEmpty()
                && decimals > 0
                && decimals != 3
                && value.charAt(point) == '.'
                && digitsEnd(value, point + 1) == value.length()) {
            doubt.saw('.', value);
            return value;
        }
        String plain = given.isEmpty() ? unaided(value) : reading(value, given.charAt(0));
        if (plain == null) {
            throw new BadValue(
                    value, "is not a number" + (given.isEmpty() ? "" : " with the decimal separator " + given));
        }
        checkCurrency(value);
        // A spreadsheet shortens numbers of twelve digits and more, and some of them to 1E+11.
        if (exact && plain.contains("e") && new BigDecimal(plain).scale() <= (plain.contains(".") ? -1 : -11)) {
            throw new BadValue(
                    value,
                    "is a long number that a spreadsheet may have cut short",
                    "Save the column with all its digits.");
        }
        return plain;
    }

    /** The sign is dropped, which loses nothing only while the column has one. */
    private void checkCurrency(String value) {
        for (Matcher sign = CURRENCY.matcher(value); sign.find(); ) {
            if (currency.isEmpty()) {
                currency = sign.group(1);
                priced = value;
            } else if (!currency.equals(sign.group(1))) {
                throw new BadValue(
                        value,
                        "is in another currency than " + BadValue.shown(priced) + ", and the column keeps no sign",
                        "Convert the values to one currency, or move the signs to a column of their own.");
            }
        }
    }

    private @Nullable String unaided(String value) {
        String withPoint = reading(value, '.');
        String withComma = reading(value, ',');
        if (withPoint == null && withComma == null) {
            return null;
        }
        if (withPoint == null || withComma == null) {
            doubt.saw(withPoint == null ? ',' : '.', value);
            return withPoint == null ? withComma : withPoint;
        }
        return withPoint.equals(withComma)
                        || doubt.settle(value, withPoint + " or " + withComma, () -> survey.apply(value)) == '.'
                ? withPoint
                : withComma;
    }

    private static @Nullable String reading(String value, char decimalSeparator) {
        if (value.length() > LONGEST) {
            return null;
        }
        Matcher signed = SIGNED.matcher(
                CURRENCY.matcher(value).replaceAll(sign -> atEdge(value, sign.start(), sign.end()) ? "" : "?"));
        if (!signed.matches()) {
            return null;
        }
        int group = 1;
        while (signed.group(group) == null) {
            group++;
        }
        Matcher number = (decimalSeparator == '.' ? WITH_POINT : WITH_COMMA).matcher(signed.group(group));
        if (!number.matches() || (number.group("whole").isEmpty() && number.group("decimals") == null)) {
            return null;
        }
        return (group < 4 ? "-" : "")
                + number.group("whole").replaceAll("\\D", "")
                + (number.group("decimals") == null ? "" : "." + number.group("decimals"))
                + (number.group("exponent") == null ? "" : "e" + number.group("exponent"));
    }

    /** A sign between digits, as in 12€50, is no currency mark to drop. */
    private static boolean atEdge(String value, int start, int end) {
        return value.substring(0, start).chars().noneMatch(Character::isDigit)
                || value.substring(end).chars().noneMatch(Character::isDigit);
    }

    private static Pattern spelling(String decimal, String group) {
        return Pattern.compile(
                "(?<whole>\\d*|[1-9]\\d{0,2}(?<mark>[%2$s'’\\h])(?:\\d{3}\\k<mark>)*\\d{3}|[1-9]\\d?(?:%2$s\\d\\d)+%2$s\\d{3})(?:%1$s(?<decimals>\\d+))?(?:[eE](?<exponent>[-+]?\\d{1,4}))?"
                        .formatted(decimal, group));
    }

    private static int digitsEnd(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }
}
