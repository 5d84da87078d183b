package dev.rookery.migrator.proof;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.transfer.server.ValueReader;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Counts rows, and adds up a 64-bit hash of each. A sum is blind to their order, and unlike XOR it does not let equal
 * rows cancel out. Each value is followed by its length, so bytes cannot move between columns unseen.
 */
final class RowDigest extends ValueReader {
    private static final int NULL = -1;

    private final boolean[] floating;
    private final ByteBuffer pending = ByteBuffer.allocate(4096);
    // Two polynomials give 64 bits at the speed of the processor's own instructions.
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();
    private int length;
    private long rows;
    private long sum;

    RowDigest(List<TableSum.Value> values) {
        floating = new boolean[values.size()];
        for (int i = 0; i < floating.length; i++) {
            floating[i] = values.get(i).floating();
        }
    }

    long rows() {
        return rows;
    }

    long sum() {
        return sum;
    }

    @Override
    protected void nullValue(int column) {
        room(Integer.BYTES).putInt(NULL);
    }

    @Override
    protected void startValue(int column) {
        length = 0;
    }

    @Override
    protected void piece(int column, byte[] bytes, int offset, int size) {
        if (floating[column]) {
            // The servers may spell one number differently, and adding zero turns -0 into 0.
            room(Double.BYTES).putDouble(Double.parseDouble(new String(bytes, offset, size, ISO_8859_1)) + 0.0);
            return;
        }
        length += size;
        if (size <= pending.capacity()) {
            room(size).put(bytes, offset, size);
        } else {
            flush();
            hash(bytes, offset, size);
        }
    }

    @Override
    protected void endValue(int column) {
        room(Integer.BYTES).putInt(length);
    }

    @Override
    protected void endRow() {
        flush();
        // A CRC is linear, so two rows could trade values unseen. SplitMix64's last step is not.
        long hash = first.getValue() << Integer.SIZE | second.getValue();
        hash = (hash ^ (hash >>> 30)) * 0xBF58476D1CE4E5B9L;
        hash = (hash ^ (hash >>> 27)) * 0x94D049BB133111EBL;
        sum += hash ^ (hash >>> 31);
        rows++;
        first.reset();
        second.reset();
    }

    private ByteBuffer room(int bytes) {
        if (pending.remaining() < bytes) {
            flush();
        }
        return pending;
    }

    private void flush() {
        hash(pending.array(), 0, pending.position());
        pending.clear();
    }

    private void hash(byte[] bytes, int offset, int size) {
        first.update(bytes, offset, size);
        second.update(bytes, offset, size);
    }
}
