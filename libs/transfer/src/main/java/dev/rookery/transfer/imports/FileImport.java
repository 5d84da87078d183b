package dev.rookery.transfer.imports;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.format.Sheets;
import dev.rookery.transfer.option.ImportOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Cuts one file into chunks, after the rows that an earlier run loaded. One thread reads it. */
@SuppressWarnings("try")
final class FileImport implements AutoCloseable {
    private final InputFile file;
    private final Checkpoint checkpoint;
    private final TargetTable target;
    private final ImportOptions options;
    private final Attempt attempt;
    private final CRC32C digest = new CRC32C();

    /** How its rows reach the server. It outlives the reader, whose buffers may be large. */
    record Wire(Mapping mapping, RowFormat format, String characterSet, boolean atOnce) {}

    private InputStream input = InputStream.nullInputStream();
    private @Nullable RowSource source;
    private @Nullable Wire wire;
    private long rows;
    private long bytes;
    private long unweighed;

    FileImport(InputFile file, Checkpoint checkpoint, TargetTable target, ImportOptions options, Attempt attempt) {
        this.file = file;
        this.checkpoint = checkpoint;
        this.target = target;
        this.options = options;
        this.attempt = attempt;
    }

    InputFile file() {
        return file;
    }

    Checkpoint checkpoint() {
        return checkpoint;
    }

    /** Known once it has given a chunk. */
    Wire wire() {
        return requireNonNull(wire);
    }

    /** Unpacked, as far as it has been read. */
    long bytes() {
        return bytes;
    }

    /** Empty at the end of the file, after which it is not asked again. */
    Optional<Chunk> nextChunk(Stage stage) {
        Chunk chunk = new Chunk(this, attempt.stateFolder());
        boolean handedOver = false;
        try {
            RowSource reader = source == null ? open(stage) : source;
            DataSink sink = digesting(chunk.sink());
            for (long line = reader.next(sink); line > 0; line = reader.next(sink)) {
                chunk.endRow(line);
                attempt.cancellation().throwIfCancelled();
                if (chunk.bytes() >= options.bytesPerChunk()) {
                    break;
                }
            }
            rows += chunk.rows();
            chunk.seal(new Chunk.End(rows, reader.lastLine(), digest.getValue(), unweighed, reader.inUtc()));
            handedOver = chunk.rows() > 0;
            if (!handedOver) {
                stage.advance(unweighed);
                close();
            }
            unweighed = 0;
            return handedOver ? Optional.of(chunk) : Optional.empty();
        } catch (IOException e) {
            throw file.unreadable(e);
        } catch (UncheckedIOException e) {
            throw file.unreadable(requireNonNull(e.getCause()));
        } finally {
            if (!handedOver) {
                chunk.close();
            }
        }
    }

    @Override
    public void close() {
        source = null;
        try (InputStream open = input) {
            input = InputStream.nullInputStream();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private RowSource open(Stage stage) throws IOException {
        input = file.open(count -> unweighed += count, count -> bytes += count);
        RowSource reader = !options.exact() && Sheets.isSheet(file.name())
                ? new SheetRows(file, input, target, options, attempt)
                : new DialectRows(file, input, target, options);
        source = reader;
        wire = new Wire(
                reader.mapping(),
                reader.format(),
                reader.characterSet(),
                // Which of two rows with one key stays must not depend on a race.
                options.duplicates() == ImportOptions.Duplicates.FAIL && target.takesChunksAtOnce(reader.mapping()));
        Checkpoint.Mark loaded = checkpoint.loaded();
        if (loaded.rows() > 0) {
            DataSink passed = digesting((text, offset, length) -> {});
            while (rows < loaded.rows() && reader.next(passed) > 0) {
                rows++;
                attempt.cancellation().throwIfCancelled();
            }
            if (rows < loaded.rows() || digest.getValue() != loaded.digest()) {
                throw changed(loaded);
            }
            attempt.note("Carrying on after line %d of %s, up to which it was loaded earlier."
                    .formatted(reader.lastLine(), file));
            stage.skip(unweighed);
            unweighed = 0;
        }
        return reader;
    }

    private RookeryException changed(Checkpoint.Mark loaded) {
        return Checkpoint.stale("An earlier run loaded %s up to line %d, and those lines now read differently."
                .formatted(file, loaded.line()));
    }

    private DataSink digesting(DataSink sink) {
        return (text, offset, length) -> {
            digest.update(text, offset, length);
            sink.write(text, offset, length);
        };
    }
}
