package dev.rookery.transfer.load;

import dev.rookery.contracts.ByteScan;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowEncoder;
import dev.rookery.transfer.format.RowEncoder.Encoding;
import dev.rookery.transfer.format.RowFormat;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;

/**
 * Turns the Base64 of some fields into escaped bytes on their way to the server, whose own FROM_BASE64 is slow and stops
 * at max_allowed_packet. It reads and writes the default dialect, in pieces of any size.
 */
final class BlobDecoder implements DataSink {
    private static final long ONES = 0x0101010101010101L;
    private static final byte[] NULL = {'\\', 'N'};

    private final List<Boolean> blobs;
    private final RowEncoder out;
    private final byte[] digits = new byte[RowEncoder.PIECE / 3 * 4];
    private int digitCount;
    private int field;
    private boolean escaped;

    /** @param blobs for each field, whether to decode it */
    BlobDecoder(List<Boolean> blobs, DataSink sink) {
        this.blobs = blobs;
        out = new RowEncoder(RowFormat.DEFAULT, sink);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int to = offset + length;
        for (int at = offset; at < to; ) {
            boolean blob = field < blobs.size() && blobs.get(field);
            int end = escaped
                    ? at
                    : nextMark(bytes, at, Math.min(to, at + (blob ? digits.length - digitCount : RowEncoder.PIECE)));
            if (end == at) {
                mark(bytes, at++, blob);
            } else if (blob) {
                collect(bytes, at, end - at);
                at = end;
            } else {
                pass(bytes, at, end - at);
                at = end;
            }
        }
        out.finish();
    }

    /** The next backslash or terminator, or {@code to}. Eight bytes pass at a time while none of them can be one. */
    static int nextMark(byte[] bytes, int from, int to) {
        int at = from;
        for (; at + Long.BYTES <= to; at += Long.BYTES) {
            long word = (long) ByteScan.WORDS.get(bytes, at);
            long suspects = ((word - ONES * ('\n' + 1)) | ((word ^ (ONES * '\\')) - ONES)) & ~word & (ONES << 7);
            if (suspects != 0) {
                at += Long.numberOfTrailingZeros(suspects) / Byte.SIZE;
                break;
            }
        }
        while (at < to && bytes[at] != '\\' && bytes[at] != '\t' && bytes[at] != '\n') {
            at++;
        }
        return at;
    }

    /** A backslash, the byte after one, or a terminator. */
    private void mark(byte[] bytes, int at, boolean blob) {
        byte mark = bytes[at];
        boolean endsField = !escaped && mark != '\\';
        if (endsField) {
            decode();
            field = mark == '\n' ? 0 : field + 1;
        }
        if (endsField || !blob) {
            pass(bytes, at, 1);
        } else if (escaped && mark == 'N') {
            pass(NULL, 0, NULL.length);
        } else if (escaped && mark != 'n' && mark != '\n') {
            // Older dumps break Base64 into lines. Nothing else in it is escaped.
            throw notBase64();
        }
        escaped = !escaped && mark == '\\';
    }

    private void collect(byte[] bytes, int offset, int length) {
        System.arraycopy(bytes, offset, digits, digitCount, length);
        digitCount += length;
        if (digitCount == digits.length) {
            decode();
        }
    }

    private void decode() {
        if (digitCount == 0) {
            return;
        }
        ByteBuffer value;
        try {
            value = Base64.getDecoder().decode(ByteBuffer.wrap(digits, 0, digitCount));
        } catch (IllegalArgumentException e) {
            throw notBase64();
        }
        digitCount = 0;
        out.piece(Encoding.TEXT, value.array(), value.arrayOffset(), value.limit());
    }

    /** The encoder leaves a number's bytes as they are. */
    private void pass(byte[] bytes, int offset, int length) {
        out.piece(Encoding.NUMBER, bytes, offset, length);
    }

    private RookeryException notBase64() {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "Field %d of a row is not Base64, so the data is damaged.".formatted(field + 1),
                "Restore the file, or make the dump again.");
    }
}
