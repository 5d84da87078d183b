package dev.rookery.storage;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Streams one object: a part is sent while the next fills, and a small object goes in one request. */
final class ObjectWriter extends OutputStream {
    /** The services take 10,000 parts, so their size doubles after each quarter of that. */
    private static final int PARTS_OF_ONE_SIZE = 2500;

    private final Bucket bucket;
    private final String key;
    private Bucket.@Nullable Upload upload;
    private CompletableFuture<Void> inFlight = CompletableFuture.completedFuture(null);
    private byte[] buffer = new byte[0];
    private int filled;
    private int parts;
    private long size;

    ObjectWriter(Bucket bucket, String key) {
        this.bucket = bucket;
        this.key = key;
    }

    @Override
    public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int partBytes = bucket.http.tuning().partBytes() << (parts / PARTS_OF_ONE_SIZE);
            if (filled == partBytes) {
                if (parts + 1 == 4 * PARTS_OF_ONE_SIZE) {
                    throw new RookeryException(
                            ErrorCode.LIMIT_REACHED,
                            key + " is larger than 390 GB, the limit for one object.",
                            "Compress it, export parts of the table with where, or dump it with chunking.");
                }
                sendPart();
                continue;
            }
            int count = Math.min(length - done, partBytes - filled);
            if (filled + count > buffer.length) {
                buffer = Arrays.copyOf(buffer, parts > 0 ? partBytes : Math.min(partBytes, 4 * filled + count));
            }
            System.arraycopy(bytes, offset + done, buffer, filled, count);
            filled += count;
            done += count;
        }
        size += length;
    }

    /** Gives the object its name, and returns its size. */
    long publish(boolean overwrite) throws IOException {
        try {
            if (upload == null) {
                bucket.put(key, Arrays.copyOf(buffer, filled), overwrite);
            } else {
                Bucket.Upload whole = sendPart();
                awaitPart();
                whole.complete(overwrite);
                upload = null;
            }
            return size;
        } catch (Refusal e) {
            throw !overwrite && e.meansNameTaken() ? new FileAlreadyExistsException(key) : e;
        }
    }

    /** Withdraws what is not published. */
    void discard() throws IOException {
        inFlight.exceptionally(noLongerMatters -> null).join();
        if (upload != null) {
            upload.abort();
            upload = null;
        }
    }

    private Bucket.Upload sendPart() throws IOException {
        awaitPart();
        Bucket.Upload open = upload == null ? bucket.begin(key) : upload;
        upload = open;
        byte[] part = filled == buffer.length ? buffer : Arrays.copyOf(buffer, filled);
        int number = ++parts;
        inFlight = CompletableFuture.runAsync(
                () -> {
                    try {
                        open.part(number, part);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                Thread::startVirtualThread);
        buffer = new byte[0];
        filled = 0;
        return open;
    }

    private void awaitPart() throws IOException {
        try {
            inFlight.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException wrapped) {
                throw requireNonNull(wrapped.getCause());
            }
            throw e.getCause() instanceof RuntimeException known ? known : e;
        }
    }
}
