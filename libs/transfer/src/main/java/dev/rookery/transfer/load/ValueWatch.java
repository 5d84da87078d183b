package dev.rookery.transfer.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.format.RowScanner;
import dev.rookery.transfer.server.BadValue;
import dev.rookery.transfer.server.Coercions;
import dev.rookery.transfer.server.Column;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the text on its way to LOAD DATA for what the server's warnings do not tell. */
final class ValueWatch implements DataSink {
    private static final byte[] BARE_NULL = "NULL".getBytes(US_ASCII);

    /**
     * @param blankable an ENUM without an empty member. It can still hold the empty value, and the server warns of each
     *     that it stores
     * @param check null if the column is the dump's own, or of a type that the server rounds to only with a warning
     */
    record Field(Column column, boolean blankable, Coercions.@Nullable Check check) {}

    private final List<Field> fields;
    private final @Nullable RowScanner scanner;
    private long blanks;

    ValueWatch(RowFormat format, List<Field> fields) {
        this.fields = fields;
        boolean[] watched = new boolean[fields.size()];
        boolean any = false;
        for (int i = 0; i < watched.length; i++) {
            watched[i] = fields.get(i).blankable() || fields.get(i).check() != null;
            any |= watched[i];
        }
        scanner = any ? new RowScanner(format, watched, this::look) : null;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int at = offset; scanner != null && at >= 0; ) {
            at = scanner.nextRowEnd(bytes, at, offset + length);
        }
    }

    /** The empty ENUM values since the last call. */
    long takeBlanks() {
        long count = blanks;
        blanks = 0;
        return count;
    }

    private void look(int position, byte[] text, int length) {
        Field field = fields.get(position);
        if (length == 0) {
            blanks += field.blankable() ? 1 : 0;
        } else if (field.check() != null && !Arrays.equals(text, 0, length, BARE_NULL, 0, BARE_NULL.length)) {
            try {
                field.check().check(text, 0, length);
            } catch (BadValue bad) {
                throw new RookeryException(
                        ErrorCode.STATEMENT_FAILED,
                        "The server would change data: in the column %s, %s."
                                .formatted(field.column().quoted(), bad.problem()),
                        ChunkLoad.MAKE_IT_FIT,
                        bad);
            }
        }
    }
}
