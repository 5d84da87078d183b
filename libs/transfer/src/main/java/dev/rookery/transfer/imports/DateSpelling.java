package dev.rookery.transfer.imports;

import dev.rookery.transfer.server.BadValue;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the dates of one column, each with or without a time of day, in any spelling that has one reading. */
final class DateSpelling {
    private static final String SET_FORMAT = "Set the option dateFormat, for example to DD/MM/YYYY or MM/DD/YYYY.";
    private static final String ISO = "dddd-dd-dd dd:dd:dd.dddddd";
    private static final int LONGEST = 80;
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(?<![\\d:])(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9}))?)?\\h*(?:([ap])\\.?m\\.?)?\\h*(Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)?$");
    private static final Pattern PART = Pattern.compile("\\d+|\\p{L}+|[^-\\d\\p{L}/.,\\h]");
    private static final Set<String> FILLERS = Set.of("ST", "ND", "RD", "TH", "OF", "AT", "T", "年", "月", "日");

    /**
     * @param text as the server reads it, without a zone
     * @param offset null if the value has none
     */
    record Moment(String text, @Nullable ZoneOffset offset) {
        String inUtc() {
            if (offset == null || offset.equals(ZoneOffset.UTC)) {
                return text;
            }
            LocalDateTime utc = LocalDateTime.parse(text.replace(' ', 'T')).minusSeconds(offset.getTotalSeconds());
            return utc.toLocalDate() + " " + utc.toLocalTime();
        }
    }

    /** @param month the position of the one that was a name, or -1 */
    private record Parts(List<String> numbers, int month) {
        int get(int position) {
            return Integer.parseInt(numbers.get(position));
        }

        boolean isDayMonthOrMonthDay() {
            return month < 0 && numbers.get(0).length() <= 2 && numbers.get(2).length() == 4;
        }

        Optional<String> provenOrder() {
            return !isDayMonthOrMonthDay() || (get(0) > 12) == (get(1) > 12)
                    ? Optional.empty()
                    : Optional.of(get(0) > 12 ? "dmy" : "mdy");
        }
    }

    private final String given;
    private final Supplier<Optional<String>> survey;
    private final Doubt<String> doubt = new Doubt<>(SET_FORMAT);

    /**
     * @param given the letters d, m and y in the order of the parts; empty if the values must tell
     * @param survey finds that order for a value that has two readings
     */
    DateSpelling(String given, Supplier<Optional<String>> survey) {
        this.given = given;
        this.survey = survey;
    }

    /** The order of day and month that the value proves, if any. */
    static Optional<String> evidence(String value) {
        if (value.length() > LONGEST) {
            return Optional.empty();
        }
        Matcher clock = CLOCK.matcher(value);
        return parts(clock.find() ? value.substring(0, clock.start()) : value, "")
                .flatMap(Parts::provenOrder);
    }

    /** A time of day or a duration, for a TIME column. */
    static String time(String value) {
        if (value.matches("-?\\d{1,3}:\\d\\d(:\\d\\d(\\.\\d{1,9})?)?")) {
            return value;
        }
        Matcher clock = CLOCK.matcher(value);
        try {
            if (value.length() <= LONGEST && clock.matches() && clock.group(6) == null) {
                return timeOfDay(clock).toString();
            }
        } catch (DateTimeException e) {
            throw new BadValue(value, "is no time of day");
        }
        throw new BadValue(value, "is not a time such as 14:30:00 or 2:30 PM");
    }

    Moment read(String value) {
        if (isIso(value)) {
            return new Moment(value, null);
        }
        if (value.length() > LONGEST) {
            throw notADate(value);
        }
        Matcher clock = CLOCK.matcher(value);
        boolean timed = clock.find();
        try {
            LocalDate date = date(
                    value,
                    parts(timed ? value.substring(0, clock.start()) : value, given)
                            .orElseThrow(() -> notADate(value)));
            String zone = timed ? clock.group(6) : null;
            return new Moment(
                    timed ? date + " " + timeOfDay(clock) : date.toString(),
                    zone == null ? null : Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone));
        } catch (DateTimeException e) {
            throw new BadValue(
                    value, "is not in the calendar" + (given.isEmpty() ? "" : " when read as dateFormat says"));
        }
    }

    private LocalDate date(String value, Parts parts) {
        String order = order(value, parts);
        String year = parts.numbers().get(order.indexOf('y'));
        if (year.length() != 2 && year.length() != 4) {
            throw notADate(value);
        }
        int number = Integer.parseInt(year);
        // Two digits are from 1970 to 2069, as on the server.
        return LocalDate.of(
                year.length() == 4 ? number : number + (number < 70 ? 2000 : 1900),
                parts.get(order.indexOf('m')),
                parts.get(order.indexOf('d')));
    }

    private String order(String value, Parts parts) {
        if (parts.numbers().get(0).length() == 4 && parts.month() != 2) {
            return "ymd";
        }
        boolean fullYear = parts.numbers().get(2).length() == 4;
        if (!fullYear && given.isEmpty()) {
            throw new BadValue(
                    value,
                    "has no year of four digits, so the order of its parts and its century are in doubt",
                    "Set the option dateFormat, for example to DD/MM/YY. Years are then from 1970 to 2069.");
        }
        if (parts.month() == 2) {
            throw notADate(value);
        }
        if (parts.month() >= 0) {
            return parts.month() == 0 ? "mdy" : !fullYear && given.equals("ymd") ? given : "dmy";
        }
        if (!given.isEmpty()) {
            return given;
        }
        Optional<String> proven = parts.provenOrder();
        proven.ifPresent(order -> doubt.saw(order, value));
        return proven.orElseGet(() -> parts.get(0) == parts.get(1) || parts.get(0) > 12
                ? "dmy"
                : doubt.settle(value, "day first or month first", survey));
    }

    private static Optional<Parts> parts(String date, String given) {
        List<String> numbers = new ArrayList<>();
        int month = -1;
        for (Matcher part = PART.matcher(date.toUpperCase(Locale.ROOT)); part.find(); ) {
            String word = part.group();
            Optional<Month> named = abbreviated(word, Month.values());
            if (word.charAt(0) >= '0' && word.charAt(0) <= '9') {
                numbers.add(word);
            } else if (named.isPresent() && month < 0) {
                month = numbers.size();
                numbers.add(String.valueOf(named.get().getValue()));
            } else if (!FILLERS.contains(word)
                    && abbreviated(word, DayOfWeek.values()).isEmpty()) {
                return Optional.empty();
            }
        }
        if (numbers.size() == 1 && numbers.getFirst().length() == 8) {
            String all = numbers.getFirst();
            boolean yearFirst = given.equals("ymd") || (given.isEmpty() && all.matches("(19|20|21).*"));
            numbers = yearFirst
                    ? List.of(all.substring(0, 4), all.substring(4, 6), all.substring(6))
                    : given.isEmpty() ? List.of() : List.of(all.substring(0, 2), all.substring(2, 4), all.substring(4));
        }
        return numbers.size() == 3 && numbers.stream().allMatch(number -> number.length() <= 4)
                ? Optional.of(new Parts(numbers, month))
                : Optional.empty();
    }

    private static <E extends Enum<E>> Optional<E> abbreviated(String word, E[] names) {
        return Stream.of(names)
                .filter(name -> word.length() >= 3 && name.name().startsWith(word))
                .findFirst();
    }

    private static LocalTime timeOfDay(Matcher clock) {
        int hour = Integer.parseInt(clock.group(1));
        if (clock.group(5) != null) {
            if (hour < 1 || hour > 12) {
                throw new DateTimeException("hour");
            }
            hour = hour % 12 + (clock.group(5).equalsIgnoreCase("p") ? 12 : 0);
        }
        return LocalTime.of(
                hour,
                Integer.parseInt(clock.group(2)),
                clock.group(3) == null ? 0 : Integer.parseInt(clock.group(3)),
                clock.group(4) == null ? 0 : Integer.parseInt((clock.group(4) + "00000000").substring(0, 9)));
    }

    /** The server's own spelling is left to it, which also knows its zero dates. */
    private static boolean isIso(String value) {
        int length = value.length();
        boolean fits = length == 10 || length == 19 || (length > 20 && length <= ISO.length());
        for (int i = 0; fits && i < length; i++) {
            char c = value.charAt(i);
            fits = ISO.charAt(i) == 'd' ? c >= '0' && c <= '9' : c == ISO.charAt(i);
        }
        return fits;
    }

    private static BadValue notADate(String value) {
        return value.matches("\\d{5}([.,]\\d+)?")
                ? new BadValue(
                        value,
                        "is not a date, but may be a spreadsheet's count of days",
                        "Format the column as dates, and save it again.")
                : new BadValue(value, "is not a date", "Write it as 2026-04-03, in numbers or with an English month.");
    }
}
