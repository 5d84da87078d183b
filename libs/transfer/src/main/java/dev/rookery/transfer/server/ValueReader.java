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
        int at = headBytes;
        for (int column = 0; column < doubles.length; column++) {
            if (isFlaggedNull(bytes, column)) {
                nullValue(column);
                continue;
            }
            if (doubles[column]) {
                packet.pos(at);
                real(column, packet.readDouble());
                at += Double.BYTES;
                continue;
            }
            int first = bytes[at++] & 0xFF;
            if (first == NULL) {
                nullValue(column);
                continue;
            }
            int length = first < NULL ? first : 0;
            for (int i = 0; i < lengthBytes(first); i++) {
                length |= (bytes[at++] & 0xFF) << (8 * i);
            }
            startValue(column);
            for (int end = at + length; at < end; ) {
                int size = Math.min(RowEncoder.PIECE, end - at);
                piece(column, bytes, at, size);
                at += size;
            }
            endValue(column);
        }
        endRow();
    }

    @Override
    public final void largeRow(InputStream row) throws IOException {
        DataInputStream input = new DataInputStream(row);
        byte[] head = input.readNBytes(headBytes);
        byte[] piece = new byte[RowEncoder.PIECE];
        for (int column = 0; column < doubles.length; column++) {
            if (isFlaggedNull(head, column)) {
                nullValue(column);
                continue;
            }
            if (doubles[column]) {
                real(column, Double.longBitsToDouble(Long.reverseBytes(input.readLong())));
                continue;
            }
            int first = input.readUnsignedByte();
            if (first == NULL) {
                nullValue(column);
                continue;
            }
            long left = first < NULL ? first : 0;
            for (int i = 0; i < lengthBytes(first); i++) {
                left |= (long) input.readUnsignedByte() << (8 * i);
            }
            startValue(column);
            while (left > 0) {
                int size = (int) Math.min(piece.length, left);
                input.readFully(piece, 0, size);
                piece(column, piece, 0, size);
                left -= size;
            }
            endValue(column);
        }
        endRow();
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

    /** How many bytes of a length follow its first. */
    private static int lengthBytes(int first) {
        return first < NULL ? 0 : first == 0xFC ? 2 : first == 0xFD ? 3 : 8;
    }
}
