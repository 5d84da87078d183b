package dev.rookery.transfer.load;

import dev.rookery.engines.mariadb.wire.RowBatch;
import dev.rookery.transfer.format.DataSink;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;

/**
 * Splits rows of the default dialect into values for a prepared INSERT, which spares the server the byte-by-byte reading
 * of LOAD DATA. From the first row that is in any way unusual, the text goes on to LOAD DATA as it is, so that the
 * server stays the one judge of such rows.
 */
final class RowBatcher implements DataSink {
    /** Leaves room for what a batch adds to its text in the packets of 16 MiB that a server with batches takes. */
    private static final int MOST_TEXT = 7 << 20;

    private static final int USUAL_TEXT = 256 << 10;
    private static final int UNUSUAL = -1;

    /** @param blankable see {@link ValueWatch.Field} */
    record Field(RowBatch.Type type, boolean base64, boolean blankable) {}

    private final Field[] fields;
    private final Consumer<RowBatch> insert;
    private final DataSink loadData;
    private final RowBatch batch;
    private final ParsedValues parsed;
    private byte[] text = new byte[0];
    private byte[] unescaped = new byte[0];
    private int size;
    /** The text before this holds no row's end. */
    private int searched;

    private boolean handedOver;

    RowBatcher(List<Field> fields, Consumer<RowBatch> insert, DataSink loadData) {
        this.fields = fields.toArray(Field[]::new);
        this.insert = insert;
        this.loadData = loadData;
        batch = new RowBatch(fields.stream().map(Field::type).toList());
        parsed = new ParsedValues(batch);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (!handedOver && size + length > MOST_TEXT) {
            insertWholeRows();
            handOver();
        }
        if (handedOver) {
            loadData.write(bytes, offset, length);
            return;
        }
        if (size + length > text.length) {
            text = Arrays.copyOf(text, Math.max(size + length, 2 * text.length));
        }
        System.arraycopy(bytes, offset, text, size, length);
        size += length;
        if (size >= USUAL_TEXT) {
            insertWholeRows();
        }
    }

    /** Sends what is held. What comes next starts a new row. */
    void finish() {
        insertWholeRows();
        handOver();
        handedOver = false;
    }

    private void insertWholeRows() {
        int end = lastRowEnd();
        int done = 0;
        while (done < end) {
            int next = addRow(done, end);
            if (next == UNUSUAL) {
                break;
            }
            done = next;
        }
        if (!batch.isEmpty()) {
            insert.accept(batch);
            System.arraycopy(text, done, text, 0, size - done);
            size -= done;
        }
        batch.clear();
        searched = size;
        if (done < end) {
            handOver();
        }
    }

    private void handOver() {
        if (size > 0) {
            loadData.write(text, 0, size);
        }
        handedOver = true;
        size = 0;
        searched = 0;
    }

    private int lastRowEnd() {
        for (int at = size - 1; at >= searched; at--) {
            if (text[at] == '\n') {
                int run = at;
                while (run > 0 && text[run - 1] == '\\') {
                    run--;
                }
                if ((at - run) % 2 == 0) {
                    return at + 1;
                }
            }
        }
        return 0;
    }

    /** Returns the offset after the row. */
    private int addRow(int from, int end) {
        int start = from;
        for (int i = 0; i < fields.length; i++) {
            int stop = BlobDecoder.nextMark(text, start, end);
            boolean escapes = text[stop] == '\\';
            while (text[stop] == '\\') {
                stop = BlobDecoder.nextMark(text, stop + 2, end);
            }
            if ((text[stop] == '\n') != (i == fields.length - 1) || !addValue(fields[i], start, stop, escapes)) {
                return UNUSUAL;
            }
            start = stop + 1;
        }
        batch.endRow();
        return start;
    }

    private boolean addValue(Field field, int from, int to, boolean escapes) {
        if (escapes && to - from == 2 && text[from + 1] == 'N') {
            batch.addNull();
        } else if (field.type() == RowBatch.Type.DOUBLE) {
            return parsed.addDouble(text, from, to);
        } else if (field.type() == RowBatch.Type.DATETIME) {
            return parsed.addDateTime(text, from, to);
        } else if (field.base64()) {
            try {
                ByteBuffer value = Base64.getDecoder().decode(ByteBuffer.wrap(text, from, to - from));
                batch.add(value.array(), value.arrayOffset(), value.limit());
            } catch (IllegalArgumentException brokenIntoLinesOrDamaged) {
                return false;
            }
        } else if (escapes) {
            int length = unescape(from, to);
            batch.add(unescaped, 0, length);
        } else {
            batch.add(text, from, to - from);
        }
        return to > from || !field.blankable();
    }

    private int unescape(int from, int to) {
        if (unescaped.length < to - from) {
            unescaped = new byte[Math.max(to - from, 2 * unescaped.length)];
        }
        int length = 0;
        for (int at = from; at < to; ) {
            byte next = text[at++];
            unescaped[length++] = next == '\\' ? meaning(text[at++]) : next;
        }
        return length;
    }

    private static byte meaning(byte escaped) {
        return switch (escaped) {
            case '0' -> 0;
            case 'b' -> '\b';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'Z' -> '\032';
            default -> escaped;
        };
    }
}
