package dev.rookery.sandbox;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Progress;
import dev.rookery.sandbox.ServerIndex.Release;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Fetches a release's archive and proves its checksum. */
record Download(Release release, Duration stallLimit, Call call) {
    static final Duration STALL_LIMIT = Duration.ofMinutes(2);

    private static final long MOST_BYTES = 4L << 30;

    @SuppressWarnings("try")
    void to(Path file) throws IOException {
        String digest;
        // On a virtual thread, since an interrupt ends a blocked socket read only there.
        try (ExecutorService thread = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<String> transfer = thread.submit(() -> transfer(file));
            try (Cancellation.Registration stop = call.cancellation().onCancel(() -> transfer.cancel(true))) {
                digest = transfer.get();
            }
        } catch (java.util.concurrent.CancellationException | InterruptedException e) {
            throw Cancellation.failure();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RookeryException failure) {
                throw failure;
            }
            throw e.getCause() instanceof IOException disk ? disk : new IOException(e.getCause());
        }
        if (!digest.equals(release.sha256())) {
            throw new RookeryException(
                    ErrorCode.IO_FAILED,
                    "The download of %s has SHA-256 %s, and the index expects %s. It was deleted."
                            .formatted(release.url(), digest, release.sha256()),
                    "Try again. If it repeats, do not trust that source: install a server and put it on PATH.");
        }
    }

    private String transfer(Path file) throws IOException, NoSuchAlgorithmException {
        HttpURLConnection http = (HttpURLConnection) release.url().toURL().openConnection();
        http.setConnectTimeout((int) Math.min(stallLimit.toMillis(), 20_000));
        http.setReadTimeout((int) stallLimit.toMillis());
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        try (InputStream in = open(http);
                OutputStream out = Files.newOutputStream(file)) {
            Long total = http.getContentLengthLong() < 0 ? null : http.getContentLengthLong();
            requireSmall(http.getContentLengthLong());
            String message = "Downloading MariaDB " + release.version();
            byte[] buffer = new byte[1 << 16];
            long done = 0;
            for (int count = read(in, buffer); count >= 0; count = read(in, buffer)) {
                done += count;
                requireSmall(done);
                digest.update(buffer, 0, count);
                out.write(buffer, 0, count);
                call.progress().accept(new Progress(done, total, message));
            }
            if (total != null && done < total) {
                throw failed(ErrorCode.IO_FAILED, "it broke off after %d of %d bytes".formatted(done, total));
            }
            return HexFormat.of().formatHex(digest.digest());
        } finally {
            http.disconnect();
        }
    }

    private void requireSmall(long bytes) {
        if (bytes > MOST_BYTES) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "Cannot download %s: it is larger than 4 GiB.".formatted(release.url()),
                    "Correct the server index, or install a server and put it on PATH.");
        }
    }

    private InputStream open(HttpURLConnection http) {
        try {
            if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw failed(ErrorCode.IO_FAILED, "the server answered HTTP " + http.getResponseCode());
            }
            return http.getInputStream();
        } catch (IOException e) {
            throw networkFailure(e);
        }
    }

    private int read(InputStream in, byte[] buffer) {
        try {
            return in.read(buffer);
        } catch (IOException e) {
            throw networkFailure(e);
        }
    }

    private RookeryException networkFailure(IOException cause) {
        return switch (cause) {
            case SocketTimeoutException stalled ->
                failed(ErrorCode.TIMED_OUT, "it stalled (" + cause.getMessage() + ")");
            case UnknownHostException unknown ->
                failed(ErrorCode.IO_FAILED, "the host " + cause.getMessage() + " is unknown");
            default -> failed(ErrorCode.IO_FAILED, String.valueOf(cause.getMessage()));
        };
    }

    private RookeryException failed(ErrorCode code, String reason) {
        return new RookeryException(
                code,
                "Cannot download %s: %s.".formatted(release.url(), reason),
                "Try again, or install a server and put it on PATH or name it with mariadbd_path.");
    }
}
