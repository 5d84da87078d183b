package dev.rookery.engines.mariadb.wire;

import dev.rookery.engines.Column;
import java.util.EnumSet;
import java.util.Set;
import org.mariadb.jdbc.client.ReadableByteBuf;

/**
 * A column as the server describes it.
 *
 * @param type the protocol's type number
 * @param binary the bytes have no character set
 * @param stored it comes straight from a table's column
 * @param width the most characters, bytes or bits that it can hold
 * @param decimals digits after the point; above 6 when a time's are not fixed
 */
public record ColumnDefinition(
        String label, int type, int flags, long width, int decimals, boolean binary, boolean json, boolean stored) {
    public static final int TINY = 1;
    public static final int SHORT = 2;
    public static final int LONG = 3;
    public static final int FLOAT = 4;
    public static final int DOUBLE = 5;
    public static final int NULL = 6;
    public static final int TIMESTAMP = 7;
    public static final int LONG_LONG = 8;
    public static final int MEDIUM = 9;
    public static final int DATE = 10;
    public static final int TIME = 11;
    public static final int DATETIME = 12;
    public static final int YEAR = 13;
    public static final int BIT = 16;
    public static final int JSON = 245;
    public static final int DECIMAL = 246;
    public static final int VAR_STRING = 253;
    public static final int GEOMETRY = 255;

    private static final int OLD_DECIMAL = 0;
    private static final int BINARY_CHARSET = 63;
    private static final int FORMAT_ATTRIBUTE = 1;
    private static final int UNSIGNED_FLAG = 32;
    private static final int ENUM_FLAG = 256;
    private static final int SET_FLAG = 2048;

    /** {@code extended}: MariaDB adds attributes, which tell JSON from other text. */
    static ColumnDefinition read(ReadableByteBuf packet, boolean extended) {
        skipName(packet); // catalog
        boolean stored = skipName(packet); // schema
        skipName(packet); // table alias
        skipName(packet); // table
        String label = packet.readString(packet.readIntLengthEncodedNotNull());
        skipName(packet); // column
        boolean json = false;
        if (extended) {
            int length = packet.readIntLengthEncodedNotNull();
            for (int end = packet.pos() + length; packet.pos() < end; ) {
                int attribute = packet.readByte();
                json |= packet.readString(packet.readIntLengthEncodedNotNull()).equals("json")
                        && attribute == FORMAT_ATTRIBUTE;
            }
        }
        packet.skip();
        int charset = packet.readUnsignedShort();
        long width = packet.readUnsignedInt();
        int type = packet.readUnsignedByte();
        int flags = packet.readUnsignedShort();
        return new ColumnDefinition(
                label,
                type,
                flags,
                width,
                packet.readUnsignedByte(),
                charset == BINARY_CHARSET,
                json || type == JSON,
                stored);
    }

    /** Returns whether there was one. */
    private static boolean skipName(ReadableByteBuf packet) {
        int length = packet.readIntLengthEncodedNotNull();
        packet.skip(length);
        return length > 0;
    }

    boolean has(Column.Flag flag) {
        return (flags & bit(flag)) != 0;
    }

    public ColumnDefinition without(Column.Flag flag) {
        return new ColumnDefinition(label, type, flags & ~bit(flag), width, decimals, binary, json, stored);
    }

    public boolean unsigned() {
        return (flags & UNSIGNED_FLAG) != 0;
    }

    public Column.Type columnType() {
        return switch (type) {
            case TINY -> Column.Type.TINYINT;
            case SHORT, YEAR -> Column.Type.SMALLINT;
            case MEDIUM -> Column.Type.MEDIUMINT;
            case LONG -> Column.Type.INT;
            case LONG_LONG -> Column.Type.BIGINT;
            case DECIMAL, OLD_DECIMAL -> Column.Type.DECIMAL;
            case FLOAT -> Column.Type.FLOAT;
            case DOUBLE -> Column.Type.DOUBLE;
            case NULL -> Column.Type.NULL;
            case DATE -> Column.Type.DATE;
            case TIME -> Column.Type.TIME;
            case DATETIME, TIMESTAMP -> Column.Type.DATETIME;
            case BIT -> Column.Type.BIT;
            case GEOMETRY -> Column.Type.GEOMETRY;
            default -> stringType();
        };
    }

    /** Whether the binary protocol sends its values as the text protocol does. */
    public boolean isSentAsString() {
        return type == OLD_DECIMAL || type > YEAR;
    }

    public Column column() {
        Column.Type columnType = columnType();
        Set<Column.Flag> set = EnumSet.noneOf(Column.Flag.class);
        for (Column.Flag flag : Column.Flag.values()) {
            if (flag == Column.Flag.NUM ? columnType.isNumeric() : has(flag)) {
                set.add(flag);
            }
        }
        return new Column(label, columnType, set);
    }

    private Column.Type stringType() {
        if (json) {
            return Column.Type.JSON;
        }
        if ((flags & (ENUM_FLAG | SET_FLAG)) != 0 && !binary) {
            return (flags & ENUM_FLAG) != 0 ? Column.Type.ENUM : Column.Type.SET;
        }
        return binary ? Column.Type.BYTES : Column.Type.STRING;
    }

    private static int bit(Column.Flag flag) {
        return switch (flag) {
            case NOT_NULL -> 1;
            case PRI_KEY -> 2;
            case UNIQUE_KEY -> 4;
            case MULTIPLE_KEY -> 8;
            case BLOB -> 16;
            case UNSIGNED -> UNSIGNED_FLAG;
            case ZEROFILL -> 64;
            case BINARY -> 128;
            case AUTO_INCREMENT -> 512;
            case NUM -> 32_768;
            case MASKED -> 0;
        };
    }
}
