package dev.rookery.engines.mariadb.wire;

import dev.rookery.engines.RowSink;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** Writes the binary protocol's dates and times as the server prints them. No clock or zone is involved. */
final class TemporalText {
    private static final int MICROSECOND_DIGITS = 6;

    private final byte[] text = new byte[32];
    private int size;

    // Each value starts with its length, and leaves out the trailing fields that are zero.
    void date(ReadableByteBuf row, RowSink sink) {
        int length = row.readByte();
        writeDate(row, length);
        row.skip(Math.max(0, length - 4));
        sink.text(text, 0, size);
    }

    void dateTime(ReadableByteBuf row, int decimals, RowSink sink) {
        int length = row.readByte();
        writeDate(row, length);
        text[size++] = ' ';
        writeClock(row, 0, length - 4, decimals);
        sink.text(text, 0, size);
    }

    void time(ReadableByteBuf row, int decimals, RowSink sink) {
        int length = row.readByte();
        size = 0;
        if (length > 0 && row.readByte() != 0) {
            text[size++] = '-';
        }
        writeClock(row, length > 0 ? row.readInt() * 24 : 0, length - 5, decimals);
        sink.text(text, 0, size);
    }

    private void writeDate(ReadableByteBuf row, int length) {
        size = 0;
        digits(length > 0 ? row.readUnsignedShort() : 0, 4);
        text[size++] = '-';
        digits(length > 0 ? row.readByte() : 0, 2);
        text[size++] = '-';
        digits(length > 0 ? row.readByte() : 0, 2);
    }

    private void writeClock(ReadableByteBuf row, int hoursOfDays, int length, int decimals) {
        int hours = hoursOfDays + (length > 0 ? row.readUnsignedByte() : 0);
        digits(hours, hours < 100 ? 2 : 3);
        text[size++] = ':';
        digits(length > 0 ? row.readByte() : 0, 2);
        text[size++] = ':';
        digits(length > 0 ? row.readByte() : 0, 2);
        int microseconds = length > 3 ? row.readInt() : 0;
        int shown = decimals <= MICROSECOND_DIGITS ? decimals : microseconds == 0 ? 0 : MICROSECOND_DIGITS;
        if (shown > 0) {
            text[size++] = '.';
            digits(microseconds, MICROSECOND_DIGITS);
            size -= MICROSECOND_DIGITS - shown;
        }
    }

    private void digits(int value, int width) {
        int rest = value;
        for (int i = size + width - 1; i >= size; i--) {
            text[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += width;
    }
}
