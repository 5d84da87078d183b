package dev.rookery.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rookery.contracts.Version;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A download site on loopback. Like the real one, it answers a release's URL with a redirect. */
final class Mirror implements AutoCloseable {
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final byte[] archive;

    final AtomicInteger downloads = new AtomicInteger();
    /** Each download pauses half-way until this opens. */
    volatile CountDownLatch secondHalf = new CountDownLatch(0);

    volatile boolean breakOff;
    volatile long announcedBytes;

    Mirror(byte[] archive) throws IOException {
        this.archive = archive;
        announcedBytes = archive.length;
        server.createContext("/release", exchange -> {
            exchange.getResponseHeaders().add("Location", "/file");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/file", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/release");
    }

    String sha256() throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(archive));
    }

    void writeIndex(Path file, Version version, String sha256) throws IOException {
        Files.writeString(file, """
                {"sandboxServerIndexVersion": 1, "serverVersions": [{"major": %d, "minor": %d, "latestPatch": %3$d,
                  "patches": [{"%3$d": [{"os": "%4$s", "url": "%5$s", "sha256sum": "%6$s"}]}]}]}
                """.formatted(
                        version.major(), version.minor(), version.patch(), ServerIndex.thisPlatform(), url(), sha256));
    }

    private void serve(HttpExchange exchange) throws IOException {
        downloads.incrementAndGet();
        int half = archive.length / 2;
        exchange.sendResponseHeaders(200, announcedBytes);
        try (exchange) {
            exchange.getResponseBody().write(archive, 0, half);
            exchange.getResponseBody().flush();
            secondHalf.await();
            if (!breakOff) {
                exchange.getResponseBody().write(archive, half, archive.length - half);
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
