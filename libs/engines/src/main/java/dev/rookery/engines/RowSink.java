package dev.rookery.engines;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.contracts.ByteScan;
import java.util.HexFormat;

/** Receives one result set: {@link #startRow}, one value per column, {@link #endRow}. Byte arrays are only lent. */
public interface RowSink {
    /**
     * Announces a row whose values take at least so many bytes. False declines it and all that follow; the engine
     * may then stop a query that changes nothing.
     */
    boolean startRow(int leastBytes);

    void nullValue();

    void bool(boolean value);

    void integer(long value);

    /** An integer that the server has written as Java would, and that fits a long. */
    default void integerDigits(byte[] ascii) {
        integer(Long.parseLong(new String(ascii, US_ASCII)));
    }

    /** A 64-bit value without a sign. */
    void unsigned(long bits);

    /** A BIT value, which is a number everywhere but in a text table. */
    default void bits(long value, int byteCount) {
        unsigned(value);
    }

    void real(float value);

    void real(double value);

    /** A double that the server has written as Java would, which spares reading it and writing it again. */
    default void realDigits(byte[] ascii) {
        real(Double.parseDouble(new String(ascii, US_ASCII)));
    }

    /** Text, a decimal, a date or a time. It should be UTF-8, but databases do store bytes that are not. */
    void text(byte[] bytes, int offset, int length);

    /** For an engine that has one type for both: text if it is UTF-8, else binary. */
    default void textOrBinary(byte[] bytes, int offset, int length) {
        if (ByteScan.isUtf8(bytes, offset, offset + length)) {
            text(bytes, offset, length);
        } else {
            binary(bytes, offset, length);
        }
    }

    void binary(byte[] bytes, int offset, int length);

    /** A binary value that the server has written in lower-case hex. */
    default void hexDigits(byte[] ascii, int offset, int length) {
        byte[] bytes = HexFormat.of().parseHex(new String(ascii, offset, length, US_ASCII));
        binary(bytes, 0, bytes.length);
    }

    void endRow();
}
