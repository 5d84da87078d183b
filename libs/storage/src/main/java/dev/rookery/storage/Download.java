package dev.rookery.storage;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** An object's bytes. After a broken or silent connection it asks for the rest of the same version. */
final class Download extends InputStream {
    interface Opener {
        HttpResponse<InputStream> open(Map<String, String> headers) throws IOException;
    }

    private final Http http;
    private final Opener opener;
    private final Function<IOException, RookeryException> describe;
    /** The header that asks for this version and no other; empty if the server offers none. */
    private final Map<String, String> version;

    /** Negative if the server does not tell. */
    private final long size;

    private InputStream body;
    private long position;

    /** @param describe a failure is thrown as its result, lest a reader take it for a damaged file */
    Download(Http http, Opener opener, Function<IOException, RookeryException> describe) throws IOException {
        this.http = http;
        this.opener = opener;
        this.describe = describe;
        HttpResponse<InputStream> first = opener.open(Map.of());
        body = first.body();
        version = versionOf(first);
        size = first.headers().firstValueAsLong("content-length").orElse(-1);
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) {
        int tries = 0;
        try {
            while (true) {
                try {
                    int count = watched(() -> body.read(bytes, offset, length));
                    // A server may answer a request for the rest with a part of it.
                    if (count < 0 && position < size) {
                        throw new IOException("it ends after " + position + " of " + size + " bytes");
                    }
                    position += Math.max(count, 0);
                    return count;
                } catch (IOException e) {
                    tries += e instanceof HttpTimeoutException ? Http.SILENCE : 1;
                    http.pause(version.isEmpty() ? Http.MOST_TRIES : tries, e);
                    reopen();
                }
            }
        } catch (IOException e) {
            throw describe.apply(e);
        }
    }

    /** A gzip reader takes 0 for the end of the file. */
    @Override
    public int available() {
        return 1;
    }

    @Override
    public void close() throws IOException {
        body.close();
    }

    private interface Read {
        int run() throws IOException;
    }

    /** The client's time limit ends with the headers, so a silent body is closed from outside. */
    @SuppressWarnings({"try", "FutureReturnValueIgnored"}) // It is a timer.
    private int watched(Read read) throws IOException {
        InputStream current = body;
        CompletableFuture<Boolean> cut = new CompletableFuture<Boolean>()
                .completeOnTimeout(true, http.tuning().patience().toMillis(), TimeUnit.MILLISECONDS);
        cut.thenAccept(due -> {
            if (due) {
                closeUnheard(current);
            }
        });
        try (Cancellation.Registration atOnce = http.cancellation().onCancel(() -> cut.complete(true))) {
            int count = read.run();
            // A body that was closed may look as if it had ended.
            if (count >= 0 || cut.complete(false)) {
                return count;
            }
        } catch (IOException e) {
            if (cut.complete(false)) {
                throw new IOException("the connection broke after " + position + " bytes", e);
            }
        } finally {
            cut.complete(false);
        }
        throw new HttpTimeoutException(
                "the server sent nothing for " + http.tuning().patience().toSeconds() + " s");
    }

    private void reopen() throws IOException {
        body.close();
        Map.Entry<String, String> same = version.entrySet().iterator().next();
        HttpResponse<InputStream> rest =
                opener.open(Map.of(same.getKey(), same.getValue(), "range", "bytes=" + position + "-"));
        body = rest.body();
        boolean whole = rest.statusCode() == 200;
        if (!versionOf(rest).equals(version)
                || !(whole
                        || rest.headers()
                                .firstValue("content-range")
                                .orElse("")
                                .startsWith("bytes " + position + "-"))) {
            throw new IOException("it was changed while it was read");
        }
        byte[] passed = new byte[64 * 1024];
        for (long left = whole ? position : 0; left > 0; ) {
            int most = (int) Math.min(left, passed.length);
            int count = watched(() -> body.read(passed, 0, most));
            if (count < 0) {
                throw new IOException("it has become shorter");
            }
            left -= count;
        }
    }

    private static Map<String, String> versionOf(HttpResponse<?> response) {
        return response.headers()
                .firstValue("etag")
                .filter(tag -> !tag.startsWith("W/"))
                .map(tag -> Map.of("if-match", tag))
                .or(() ->
                        response.headers().firstValue("last-modified").map(time -> Map.of("if-unmodified-since", time)))
                .orElse(Map.of());
    }

    private static void closeUnheard(InputStream stream) {
        try {
            stream.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
