package dev.rookery.rehearsal.clone;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.sql.Tokens;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;

/**
 * The stand-ins that fit a type, numbered from 0.
 *
 * @param value makes the one with a number, given a hint at the original's form
 */
record Domain(BigInteger size, BiFunction<BigInteger, String, byte[]> value) {
    static final String EMPTY = "e";
    static final String EMAIL = "m";
    static final String JSON = "j";

    private static final int LONGEST = 20;
    private static final int RADIX = 36;
    private static final String MAIL_HOST = "@example.invalid";
    private static final long DAY = 86_400;
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    /**
     * @param width of text or bytes: the least among the columns that share the stand-ins
     * @param significant how much of that a unique key looks at
     */
    static Domain of(Place place, int width, int significant, boolean unique) {
        Column column = place.column();
        int length = Math.min(LONGEST, Math.min(width, significant));
        return switch (column.dataType()) {
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" ->
                new Domain(
                        BigInteger.valueOf(RADIX).pow(length),
                        (number, hint) -> text(number, length, width, hint).getBytes(US_ASCII));
            case "json" -> ascii(BigInteger.valueOf(RADIX).pow(LONGEST), number -> text(number, LONGEST, width, JSON));
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
                new Domain(power(8 * length), (number, hint) -> bytes(number, length));
            case "bit" ->
                new Domain(
                        power(argument(column, 0, 1)),
                        (number, hint) -> bytes(number, (argument(column, 0, 1) + 7) / 8));
            case "decimal" -> fixedPoint(argument(column, 0, 10), argument(column, 1, 0));
            // Within the digits that each type holds exactly.
            case "float", "double" ->
                fixedPoint(
                        Math.min(argument(column, 0, 15), column.dataType().equals("float") ? 6 : 15),
                        argument(column, 1, 0));
            case "enum" -> counted(members(column), number -> Long.toString(number + 1));
            case "set" ->
                ascii(power(Math.min(members(column), 62)), number -> number.signum() == 0 ? "" : number.toString());
            case "date" ->
                unique
                        ? counted(
                                3_000_000,
                                number -> LocalDate.of(1001, 1, 1)
                                        .plusDays(number)
                                        .toString())
                        : counted(
                                25_000,
                                number -> LocalDate.of(1950, 1, 1)
                                        .plusDays(number)
                                        .toString());
            case "datetime", "timestamp" ->
                counted(
                        20_000 * DAY,
                        number -> MOMENT.format(LocalDateTime.ofEpochSecond(2 * DAY + number, 0, ZoneOffset.UTC)));
            case "time" ->
                counted(DAY, number -> "%02d:%02d:%02d".formatted(number / 3600, number / 60 % 60, number % 60));
            case "year" -> counted(255, number -> Long.toString(1901 + number));
            case "uuid" ->
                ascii(
                        power(108),
                        number -> "%027x"
                                .formatted(number)
                                .replaceFirst("(.{8})(.{4})(.{3})(.{12})", "$1-$2-4$3-8000-$4"));
            case "inet4" ->
                counted(
                        1L << 32,
                        number -> "%d.%d.%d.%d"
                                .formatted(number >> 24, (number >> 16) & 255, (number >> 8) & 255, number & 255));
            case "inet6" ->
                ascii(
                        power(96),
                        number -> "2001:db8" + "%024x".formatted(number).replaceAll(".{4}", ":$0"));
            case "vector" ->
                new Domain(power(62), (number, hint) -> vector(argument(column, 0, 1), number.longValue()));
            default -> geometry(column, place);
        };
    }

    /** The packed types that are left after BIT and VECTOR. */
    private static Domain geometry(Column column, Place place) {
        if (column.family() != Column.Family.PACKED) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "The protected column %s has the type %s, for which there is no stand-in."
                            .formatted(place, column.dataType()),
                    "Clone the definitions only.");
        }
        return new Domain(power(62), (number, srid) -> Shapes.stored(column.dataType(), number.longValue(), srid));
    }

    /** In characters or bytes. Only a short one matters. */
    static int width(Column column) {
        return column.dataType().endsWith("char") || column.dataType().endsWith("binary") ? argument(column, 0, 1) : 63;
    }

    private static String text(BigInteger number, int length, int width, String hint) {
        String digits = number.add(BigInteger.valueOf(RADIX).pow(length))
                .toString(RADIX)
                .substring(1);
        return switch (hint) {
            case EMPTY -> "";
            case EMAIL -> length + MAIL_HOST.length() <= width ? digits + MAIL_HOST : digits;
            case JSON -> "{\"stand_in\": \"" + digits + "\"}";
            default -> digits;
        };
    }

    private static byte[] bytes(BigInteger number, int length) {
        byte[] marked = number.setBit(8 * length).toByteArray();
        return Arrays.copyOfRange(marked, marked.length - length, marked.length);
    }

    private static byte[] vector(int dimensions, long seed) {
        ByteBuffer floats = ByteBuffer.allocate(4 * dimensions).order(ByteOrder.LITTLE_ENDIAN);
        new SplittableRandom(seed).doubles(dimensions).forEach(value -> floats.putFloat((float) value));
        return floats.array();
    }

    private static Domain fixedPoint(int digits, int scale) {
        return ascii(BigInteger.TEN.pow(digits), number -> new BigDecimal(number, scale).toPlainString());
    }

    private static Domain counted(long size, LongFunction<String> text) {
        return ascii(BigInteger.valueOf(size), number -> text.apply(number.longValue()));
    }

    private static Domain ascii(BigInteger size, Function<BigInteger, String> text) {
        return new Domain(size, (number, hint) -> text.apply(number).getBytes(US_ASCII));
    }

    private static BigInteger power(int bits) {
        return BigInteger.ONE.shiftLeft(bits);
    }

    private static int members(Column column) {
        return Tokens.of(column.columnType()).group(1).size();
    }

    private static int argument(Column column, int index, int fallback) {
        Tokens type = Tokens.of(column.columnType());
        return type.type(2 + 2 * index) == TokenType.INTEGER ? Integer.parseInt(type.name(2 + 2 * index)) : fallback;
    }
}
