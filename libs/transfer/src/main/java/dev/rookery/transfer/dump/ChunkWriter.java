package dev.rookery.transfer.dump;

import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.option.DumpOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one slice into its data file, or into several where no key could cut the table beforehand. */
final class ChunkWriter implements DataSink, AutoCloseable {
    private static final int INDEX_STEP = 1 << 20;

    private final Storage storage;
    private final DumpOptions options;
    private final String stem;
    private final Slice slice;
    private final boolean rolling;
    private final List<Journal.DataFile> files = new ArrayList<>();
    private final List<Long> rowEnds = new ArrayList<>();
    private OutputStream file = OutputStream.nullOutputStream();
    private @Nullable OutputStream output;
    private String name = "";
    private long rows;
    private long bytes;

    ChunkWriter(Storage storage, DumpOptions options, String stem, Source.Piece piece) {
        this.storage = storage;
        this.options = options;
        this.stem = stem;
        slice = piece.slice();
        rolling = options.chunking() && piece.scan().key() == null;
    }

    @Override
    public void write(byte[] text, int offset, int length) {
        try {
            (output == null ? open(!rolling && slice.last()) : output).write(text, offset, length);
            bytes += length;
        } catch (IOException e) {
            throw storage.failure("write", name, e);
        }
    }

    @Override
    public void atRowEnd(long newRows) {
        rows += newRows;
        if (rolling && bytes >= options.bytesPerChunk()) {
            publish(false);
        } else if (bytes - (rowEnds.isEmpty() ? 0 : rowEnds.getLast()) >= INDEX_STEP) {
            rowEnds.add(bytes);
        }
    }

    /** A rolling slice cannot know its last file before it ends, so that one is empty. */
    List<Journal.DataFile> finish() {
        if (rolling && output != null) {
            publish(false);
        }
        publish(slice.last());
        return files;
    }

    /** A compressor that cannot write its last bytes leaves its file open, and with it the space that it takes. */
    @Override
    @SuppressWarnings("try")
    public void close() {
        try (OutputStream inner = file;
                OutputStream outer = output) {
            output = null;
        } catch (IOException e) {
            throw storage.failure("write", name, e);
        }
    }

    private OutputStream open(boolean last) throws IOException {
        name = FileNames.dataFile(stem, slice.number() + files.size(), last, MetadataWriter.extension(options));
        file = storage.draft(name);
        output = options.compression().pack(file);
        return output;
    }

    private void publish(boolean last) {
        try {
            (output == null ? open(last) : output).close();
            output = null;
            rowEnds.remove(Long.valueOf(bytes));
            rowEnds.add(bytes);
            ByteBuffer index = ByteBuffer.allocate(rowEnds.size() * Long.BYTES);
            rowEnds.forEach(index::putLong);
            storage.create(name + FileNames.INDEX_SUFFIX, index.array());
            storage.publish(name);
        } catch (IOException e) {
            throw storage.failure("write", name, e);
        }
        files.add(new Journal.DataFile(name, new Totals(rows, bytes), storage.size(name)));
        rowEnds.clear();
        rows = 0;
        bytes = 0;
    }
}
