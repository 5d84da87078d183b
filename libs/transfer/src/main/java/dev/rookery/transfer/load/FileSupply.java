package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.Compression;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.DoneFile;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.format.TableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The rows in a dump's data files, checked against every size and count that the dump states. */
final class FileSupply implements Supply {
    private static final int BUFFER_BYTES = 120 * 1024;

    private final Storage storage;
    private final Set<String> files;
    private final DoneFile done;
    private final Map<String, Long> sizes = new ConcurrentHashMap<>();

    FileSupply(Storage storage) {
        this.storage = storage;
        files = storage.list();
        done = DumpJson.read(storage, FileNames.DONE, DoneFile.class);
    }

    @Override
    public Stage.Unit unit() {
        return Stage.Unit.BYTES;
    }

    @Override
    public List<Chunk> chunks(DumpedTable table, boolean history) {
        TableFile file = table.file();
        Map<String, String> stems = history
                ? Map.of(TableFile.HISTORY, requireNonNull(file.history()).basename())
                : file.basenames().isEmpty() ? Map.of("", table.stem()) : file.basenames();
        List<Chunk> chunks = new ArrayList<>();
        stems.forEach((partition, stem) ->
                chunks.addAll(chunksOf(partition, DumpContents.stem(storage, table.stem() + ".json", stem), file)));
        return chunks;
    }

    @Override
    public void verify(DumpedTable table, Totals loaded) {
        Long rows = done.tableRows()
                .getOrDefault(table.origin().schema(), Map.of())
                .get(table.origin().name());
        Long bytes = done.tableDataBytes()
                .getOrDefault(table.origin().schema(), Map.of())
                .get(table.origin().name());
        if ((rows != null && rows != loaded.rows()) || (bytes != null && bytes != loaded.bytes())) {
            throw DumpJson.damaged(
                    storage,
                    table.stem() + "*",
                    "the files held %d rows in %d bytes, and %s states %s rows in %s bytes"
                            .formatted(
                                    loaded.rows(),
                                    loaded.bytes(),
                                    FileNames.DONE,
                                    requireNonNullElse(rows, "no number of"),
                                    bytes));
        }
    }

    private List<Chunk> chunksOf(String partition, String stem, TableFile table) {
        String whole = FileNames.dataFile(stem, FileNames.UNCHUNKED, true, table.extension());
        if (files.contains(whole)) {
            return List.of(new FileChunk(partition, FileNames.UNCHUNKED, whole));
        }
        List<Chunk> chunks = new ArrayList<>();
        for (int number = 0; ; number++) {
            String last = FileNames.dataFile(stem, number, true, table.extension());
            String next = FileNames.dataFile(stem, number, false, table.extension());
            if (!files.contains(last) && !files.contains(next)) {
                String missing = !table.chunking()
                        ? whole
                        : done.chunkFileBytes().containsKey(last) || files.contains(last + FileNames.INDEX_SUFFIX)
                                ? last
                                : next;
                throw new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "The data file %s/%s is missing.".formatted(storage, missing),
                        "Restore the file, or make the dump again.");
            }
            chunks.add(new FileChunk(partition, number, files.contains(last) ? last : next));
            if (files.contains(last)) {
                return chunks;
            }
        }
    }

    /** -1 if the dump does not say. */
    private long statedSize(String name) {
        Long stated = done.chunkFileBytes().get(name);
        return stated != null
                ? stated
                : sizes.computeIfAbsent(name, key -> {
                    byte[] index = files.contains(name + FileNames.INDEX_SUFFIX)
                            ? storage.read(name + FileNames.INDEX_SUFFIX)
                            : new byte[0];
                    return index.length < Long.BYTES
                            ? -1
                            : ByteBuffer.wrap(index).getLong(index.length - Long.BYTES);
                });
    }

    private final class FileChunk implements Chunk {
        private final String partition;
        private final int number;
        private final String name;
        private final long size;

        FileChunk(String partition, int number, String name) {
            this.partition = partition;
            this.number = number;
            this.name = name;
            size = statedSize(name);
            Long written = done.chunkFileStoredBytes().get(name);
            if (written != null && written != storedBytes()) {
                throw DumpJson.damaged(
                        storage, name, "it has %d bytes, and was written with %d".formatted(storedBytes(), written));
            }
        }

        @Override
        public String partition() {
            return partition;
        }

        @Override
        public int number() {
            return number;
        }

        @Override
        public long bytes() {
            return size >= 0 ? size : storedBytes();
        }

        @Override
        public long weight() {
            return bytes();
        }

        @Override
        public long storedBytes() {
            return storage.size(name);
        }

        @Override
        public boolean isFixed() {
            return true;
        }

        @Override
        public OptionalLong send(DataSink sink, Stage stage) {
            long sent = 0;
            try (InputStream packed = storage.open(name);
                    InputStream text = Compression.Method.ofFile(name).unpack(packed)) {
                byte[] buffer = new byte[Math.clamp(size < 0 ? BUFFER_BYTES : size, 1024, BUFFER_BYTES)];
                for (int length = text.readNBytes(buffer, 0, buffer.length);
                        length > 0;
                        length = text.readNBytes(buffer, 0, buffer.length)) {
                    sink.write(buffer, 0, length);
                    stage.advance(length);
                    sent += length;
                }
            } catch (IOException e) {
                throw DumpJson.damaged(storage, name, "it cannot be read to its end (" + e.getMessage() + ")");
            }
            if (size >= 0 && sent != size) {
                throw DumpJson.damaged(
                        storage, name, "it holds %d bytes of data, and the dump states %d".formatted(sent, size));
            }
            Long rows = done.chunkFileRows().get(name);
            return rows == null ? OptionalLong.empty() : OptionalLong.of(rows);
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
