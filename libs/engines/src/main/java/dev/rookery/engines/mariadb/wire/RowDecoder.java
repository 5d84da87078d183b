package dev.rookery.engines.mariadb.wire;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.engines.Column;
import dev.rookery.engines.RowSink;
import java.util.List;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** Turns the row packets of one result set into values. */
public final class RowDecoder {
    private static final int TEXT_NULL = 0xFB;
    // The first two bits of a binary row's null map are reserved.
    private static final int NULL_MAP_OFFSET = 2;

    private final ColumnDefinition[] columns;
    private final Column.Type[] types;
    private final boolean binaryProtocol;
    private final TemporalText temporal = new TemporalText();
    private boolean guessedBits;

    public RowDecoder(List<ColumnDefinition> columns, boolean binaryProtocol) {
        this.columns = columns.toArray(new ColumnDefinition[0]);
        this.binaryProtocol = binaryProtocol;
        types = new Column.Type[this.columns.length];
        for (int i = 0; i < types.length; i++) {
            types[i] = this.columns[i].columnType();
        }
    }

    /** Whether a BIT value so far could have been read in two ways. */
    public boolean guessedBits() {
        return guessedBits;
    }

    /** Passes one value per column. */
    public void decode(ReadableByteBuf row, RowSink sink) {
        if (binaryProtocol) {
            decodeBinary(row, sink);
        } else {
            decodeText(row, sink);
        }
    }

    private void decodeBinary(ReadableByteBuf row, RowSink sink) {
        byte[] bytes = row.buf();
        row.skip(1 + (columns.length + NULL_MAP_OFFSET + 7) / 8);
        for (int i = 0; i < columns.length; i++) {
            int bit = i + NULL_MAP_OFFSET;
            if ((bytes[1 + bit / 8] & (1 << (bit % 8))) != 0) {
                sink.nullValue();
                continue;
            }
            boolean unsigned = columns[i].unsigned();
            switch (types[i]) {
                case TINYINT -> sink.integer(unsigned ? row.readUnsignedByte() : row.readByte());
                case SMALLINT -> sink.integer(unsigned ? row.readUnsignedShort() : row.readShort());
                case MEDIUMINT, INT -> sink.integer(unsigned ? row.readUnsignedInt() : row.readInt());
                case BIGINT -> whole(row.readLong(), unsigned, sink);
                case FLOAT -> sink.real(row.readFloat());
                case DOUBLE -> sink.real(row.readDouble());
                case DATE -> temporal.date(row, sink);
                case DATETIME -> temporal.dateTime(row, columns[i].decimals(), sink);
                case TIME -> temporal.time(row, columns[i].decimals(), sink);
                case DECIMAL, STRING, BYTES, JSON, GEOMETRY, ENUM, SET, BIT, BOOLEAN, NULL -> string(row, i, sink);
            }
        }
    }

    private void decodeText(ReadableByteBuf row, RowSink sink) {
        for (int i = 0; i < columns.length; i++) {
            if (row.getUnsignedByte() == TEXT_NULL) {
                row.skip();
                sink.nullValue();
                continue;
            }
            switch (types[i]) {
                case TINYINT, SMALLINT, MEDIUMINT, INT, BIGINT -> {
                    String digits = ascii(row);
                    boolean negative = digits.startsWith("-");
                    whole(negative ? Long.parseLong(digits) : Long.parseUnsignedLong(digits), !negative, sink);
                }
                case FLOAT -> sink.real(Float.parseFloat(ascii(row)));
                case DOUBLE -> sink.real(Double.parseDouble(ascii(row)));
                case DATE, DATETIME, TIME, DECIMAL, STRING, BYTES, JSON, GEOMETRY, ENUM, SET, BIT, BOOLEAN, NULL ->
                    string(row, i, sink);
            }
        }
    }

    private static String ascii(ReadableByteBuf row) {
        return row.readAscii(row.readIntLengthEncodedNotNull());
    }

    private static void whole(long value, boolean unsigned, RowSink sink) {
        if (unsigned && value < 0) {
            sink.unsigned(value);
        } else {
            sink.integer(value);
        }
    }

    private void string(ReadableByteBuf row, int column, RowSink sink) {
        int length = row.readIntLengthEncodedNotNull();
        int start = row.pos();
        row.skip(length);
        Column.Type type = types[column];
        if (type == Column.Type.BYTES || type == Column.Type.GEOMETRY) {
            sink.binary(row.buf(), start, length);
        } else if (type == Column.Type.BIT) {
            sink.bits(bits(row.buf(), start, length, columns[column]), byteCount(columns[column]));
        } else {
            sink.text(row.buf(), start, length);
        }
    }

    /**
     * A stored BIT comes as big-endian bytes. From an expression it comes either so or as decimal digits, under the
     * same column type, and nearly always only one reading fits the width.
     */
    private long bits(byte[] bytes, int start, int length, ColumnDefinition column) {
        long asBytes = 0;
        boolean couldBeDigits = !column.stored() && length > 0 && (length == 1 || bytes[start] != '0');
        for (int i = start; i < start + length; i++) {
            asBytes = (asBytes << 8) | (bytes[i] & 0xFF);
            couldBeDigits &= bytes[i] >= '0' && bytes[i] <= '9';
        }
        if (!couldBeDigits) {
            return asBytes;
        }
        if (length == byteCount(column) && Long.SIZE - Long.numberOfLeadingZeros(asBytes) <= column.width()) {
            guessedBits = true;
            // MariaDB flags the expressions that it sends as digits.
            if (!column.has(Column.Flag.BINARY)) {
                return asBytes;
            }
        }
        return Long.parseUnsignedLong(new String(bytes, start, length, US_ASCII));
    }

    private static int byteCount(ColumnDefinition column) {
        return (int) Math.min(Long.BYTES, (column.width() + 7) / 8);
    }
}
