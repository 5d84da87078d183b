package dev.rookery.transfer.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.engines.mariadb.wire.ColumnDefinition;
import dev.rookery.engines.mariadb.wire.RawResults;
import dev.rookery.transfer.format.RowEncoder;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.mariadb.jdbc.client.ReadableByteBuf;

/**
 * Takes the rows of a query value by value, and a long value in pieces, so that no row has to fit in memory. In the
 * binary protocol it takes only strings and doubles, and passes on the text of each.
 */
public abstract class ValueReader implements RawResults.Streamed {
    private static final int NULL = 0xFB;

    // After a binary row's first byte comes a bit for each NULL, from the third bit on.
    private static final int FIRST_NULL_BIT = Byte.SIZE + 2;

    private boolean[] doubles = new boolean[0];
    /** What precedes the values of a row. */
    private int headBytes;

    protected abstract void nullValue(int column);

    protected abstract void startValue(int column);

    /** {@link RowEncoder#PIECE} bytes, or fewer for the last piece. They are only lent. */
    protected abstract void piece(int column, byte[] bytes, int offset, int length);

    protected abstract void endValue(int column);

    protected abstract void endRow();

    /** A reader that hands each value to this one and then to the other. */
    public final ValueReader and(ValueReader other) {
        ValueReader first = this;
        return new ValueReader() {
            @Override
            protected void nullValue(int column) {
                first.nullValue(column);
                other.nullValue(column);
            }

            @Override
            protected void startValue(int column) {
                first.startValue(column);
                other.startValue(column);
            }

            @Override
            protected void piece(int column, byte[] bytes, int offset, int length) {
                first.piece(column, bytes, offset, length);
                other.piece(column, bytes, offset, length);
            }

            @Override
            protected void endValue(int column) {
                first.endValue(column);
                other.endValue(column);
            }

            @Override
            protected void endRow() {
                first.endRow();
                other.endRow();
            }
        };
    }

    /** A reader that hands this one other values for some columns. Each must be a single piece, before and after. */
    public final ValueReader replacing(Map<Integer, UnaryOperator<byte[]>> byColumn) {
        ValueReader next = this;
        return new ValueReader() {
            @Override
            protected void nullValue(int column) {
                next.nullValue(column);
            }

            @Override
            protected void startValue(int column) {
                next.startValue(column);
            }

            @Override
            protected void piece(int column, byte[] bytes, int offset, int length) {
                UnaryOperator<byte[]> replacement = byColumn.get(column);
                if (replacement == null) {
                    next.piece(column, bytes, offset, length);
                } else {
                    byte[] value = replacement.apply(Arrays.copyOfRange(bytes, offset, offset + length));
                    next.piece(column, value, 0, value.length);
                }
            }

            @Override
            protected void endValue(int column) {
                next.endValue(column);
            }

            @Override
            protected void endRow() {
                next.endRow();
            }
        };
    }

    @Override
    public final void startResultSet(List<ColumnDefinition> definitions, boolean binaryProtocol) {
        doubles = new boolean[definitions.size()];
        headBytes = binaryProtocol ? Math.ceilDiv(FIRST_NULL_BIT + doubles.length, Byte.SIZE) : 0;
        for (int column = 0; binaryProtocol && column < doubles.length; column++) {
            ColumnDefinition definition = definitions.get(column);
            doubles[column] = definition.type() == ColumnDefinition.DOUBLE;
            if (!doubles[column] && !definition.isSentAsString()) {
                throw new IllegalStateException("Neither a string nor a double: " + definition);
            }
        }
    }

    @Override
    public final boolean wantsRow(int packetBytes) {
        return true;
    }

    @Override
    public final void row(ReadableByteBuf packet) {
        byte[] bytes = packet.buf();
        read(bytes, new Values<RuntimeException>() {
            private int at = headBytes;

            @Override
            public int nextByte() {
                return bytes[at++] & 0xFF;
            }

            @Override
            public void pass(int column, int length) {
                piece(column, bytes, at, length);
                at += length;
            }
        });
    }

    @Override
    public final void largeRow(InputStream row) throws IOException {
        DataInputStream input = new DataInputStream(row);
        byte[] buffer = new byte[RowEncoder.PIECE];
        read(input.readNBytes(headBytes), new Values<IOException>() {
            @Override
            public int nextByte() throws IOException {
                return input.readUnsignedByte();
            }

            @Override
            public void pass(int column, int length) throws IOException {
                input.readFully(buffer, 0, length);
                piece(column, buffer, 0, length);
            }
        });
    }

    /** What follows a row's head, in memory or still on its way. */
    private interface Values<E extends Exception> {
        int nextByte() throws E;

        /** Hands the next bytes to {@link #piece}. */
        void pass(int column, int length) throws E;

        /** The lowest byte comes first. */
        default long number(int bytes) throws E {
            long number = 0;
            for (int i = 0; i < bytes; i++) {
                number |= (long) nextByte() << (Byte.SIZE * i);
            }
            return number;
        }
    }

    private <E extends Exception> void read(byte[] head, Values<E> values) throws E {
        for (int column = 0; column < doubles.length; column++) {
            if (isFlaggedNull(head, column)) {
                nullValue(column);
            } else if (doubles[column]) {
                real(column, Double.longBitsToDouble(values.number(Double.BYTES)));
            } else {
                string(column, values);
            }
        }
        endRow();
    }

    private <E extends Exception> void string(int column, Values<E> values) throws E {
        int first = values.nextByte();
        if (first == NULL) {
            nullValue(column);
            return;
        }
        long length = first < NULL ? first : values.number(first == 0xFC ? 2 : first == 0xFD ? 3 : 8);
        startValue(column);
        for (long left = length; left > 0; left -= RowEncoder.PIECE) {
            values.pass(column, (int) Math.min(RowEncoder.PIECE, left));
        }
        endValue(column);
    }

    private boolean isFlaggedNull(byte[] head, int column) {
        int bit = FIRST_NULL_BIT + column;
        return headBytes > 0 && (head[bit / Byte.SIZE] >> (bit % Byte.SIZE) & 1) != 0;
    }

    private void real(int column, double value) {
        byte[] text = DoubleText.of(value).getBytes(ISO_8859_1);
        startValue(column);
        piece(column, text, 0, text.length);
        endValue(column);
    }
}
