package dev.rookery.engines.mariadb.wire;

import java.io.IOException;
import java.io.InputStream;
import org.mariadb.jdbc.client.socket.Reader;

/** The bytes of a row that spans several packets, read off the connection as they are asked for. */
final class LargeRow extends InputStream {
    private final Reader reader;
    private int first;
    private int left = ReplyReader.FULL_PACKET - 1;
    private boolean lastPacket;

    /** The first packet's header and first byte have been read. */
    LargeRow(Reader reader, int first) {
        this.reader = reader;
        this.first = first;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (length == 0) {
            return 0;
        }
        if (first >= 0) {
            target[offset] = (byte) first;
            first = -1;
            return 1;
        }
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(left, length);
        reader.readFully(target, offset, count);
        left -= count;
        return count;
    }

    void skipRest() throws IOException {
        while (hasMore()) {
            reader.skip(left);
            left = 0;
        }
    }

    private boolean hasMore() throws IOException {
        if (left == 0 && !lastPacket) {
            left = reader.readPacketHeader(false);
            lastPacket = left < ReplyReader.FULL_PACKET;
        }
        return left > 0;
    }
}
