package dev.rookery.gateway.stdio;

import dev.rookery.contracts.Json;
import dev.rookery.gateway.mcp.Message;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads one message per line, and holds no more than the largest allowed message. One thread at a time. */
final class MessageReader {
    private static final int USUAL_BYTES = 64 * 1024;

    private final InputStream input;
    private byte[] buffer = new byte[USUAL_BYTES];
    private int start;
    private int end;

    MessageReader(InputStream input) {
        this.input = input;
    }

    /** Null at the end of the input. Blank lines are skipped. */
    @Nullable
    Message next() throws IOException {
        int scanned = 0;
        while (true) {
            int newline = indexOfNewline(start + scanned);
            scanned = end - start;
            if (newline < 0 && scanned > Json.MAX_MESSAGE_BYTES) {
                return skipLine(Message::tooLarge);
            }
            if (newline < 0 && scanned == buffer.length && !grow()) {
                return skipLine(Message::beyondMemory);
            }
            if (newline >= 0 || !fill()) {
                int lineStart = start;
                int lineEnd = newline < 0 ? end : newline;
                start = Math.min(lineEnd + 1, end);
                scanned = 0;
                if (!isBlank(lineStart, lineEnd)) {
                    return Message.parse(buffer, lineStart, lineEnd - lineStart);
                }
                if (newline < 0) {
                    return null;
                }
            }
        }
    }

    private int indexOfNewline(int from) {
        for (int i = from; i < end; i++) {
            if (buffer[i] == '\n') {
                return i;
            }
        }
        return -1;
    }

    private boolean isBlank(int from, int to) {
        for (int i = from; i < to; i++) {
            if (!Character.isWhitespace(buffer[i])) {
                return false;
            }
        }
        return true;
    }

    private boolean grow() {
        // Without a last step of one byte, which would hold the largest message twice.
        int doubled = 2 * buffer.length;
        try {
            buffer = Arrays.copyOf(buffer, doubled < Json.MAX_MESSAGE_BYTES ? doubled : Json.MAX_MESSAGE_BYTES + 1);
            return true;
        } catch (OutOfMemoryError e) {
            return false;
        }
    }

    private boolean fill() throws IOException {
        int held = end - start;
        if (held == 0 && buffer.length > USUAL_BYTES) {
            buffer = new byte[USUAL_BYTES];
        } else if (start > 0) {
            System.arraycopy(buffer, start, buffer, 0, held);
        }
        start = 0;
        end = held;
        int count = input.read(buffer, end, Math.min(buffer.length - end, USUAL_BYTES));
        end += Math.max(count, 0);
        return count >= 0;
    }

    @SuppressWarnings("InputStreamSlowMultibyteRead") // It reads from the buffer, and only for a refusal.
    private Message skipLine(Function<InputStream, Message> refuse) throws IOException {
        InputStream line = new InputStream() {
            private boolean ended;

            @Override
            public int read() throws IOException {
                ended = ended || (start == end && !fill()) || buffer[start++] == '\n';
                return ended ? -1 : buffer[start - 1] & 0xFF;
            }
        };
        Message refusal = refuse.apply(line);
        line.transferTo(OutputStream.nullOutputStream());
        return refusal;
    }
}
