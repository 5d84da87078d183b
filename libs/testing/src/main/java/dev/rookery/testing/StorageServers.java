package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.awaitility.Awaitility;

/** SeaweedFS as S3 and Azurite as Azure Blob, on loopback and with their telemetry off. Each has {@link #BUCKET}. */
public final class StorageServers implements AutoCloseable {
    public static final String BUCKET = "files";
    public static final String ACCOUNT = "rookery";
    public static final String S3_KEY_ID = "AKIDTESTER";
    public static final String S3_SECRET = "s3-t0p/s3cret+key";
    public static final String AZURE_KEY = Base64.getEncoder().encodeToString("azure-t0p-s3cret-key".getBytes(UTF_8));

    private final ServerProcess s3 = new ServerProcess(false);
    private final ServerProcess azure = new ServerProcess(false);

    public StorageServers() {
        int filerPort = TestPrograms.freePort();
        // SeaweedFS spends most of its start asleep.
        try (ExecutorService beside = Executors.newSingleThreadExecutor()) {
            CompletableFuture<Void> seaweed = CompletableFuture.runAsync(() -> startSeaweed(filerPort), beside);
            azure.withVariable("AZURITE_ACCOUNTS", ACCOUNT + ":" + AZURE_KEY)
                    .serve(
                            "successfully listens",
                            TestPrograms.installed("node-24/bin/node"),
                            TestPrograms.installed("azurite/node_modules/azurite/dist/src/blob/main.js"),
                            "--blobHost=127.0.0.1",
                            "--blobPort=" + azure.port(),
                            "--inMemoryPersistence",
                            "--disableTelemetry",
                            "--silent");
            put(azureOrigin() + "/" + ACCOUNT + "/" + BUCKET + "?restype=container&" + sasToken(), "");
            seaweed.join();
            // The filer takes no login, and a folder under /buckets is a bucket. It takes a file once a volume is up.
            put("http://127.0.0.1:" + filerPort + "/buckets/" + BUCKET + "/ready", "x".repeat(4096));
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public String s3Origin() {
        return "http://127.0.0.1:" + s3.port();
    }

    public String azureOrigin() {
        return "http://127.0.0.1:" + azure.port();
    }

    /** The variables by which a caller reaches both. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ACCESS_KEY_ID",
                S3_KEY_ID,
                "AWS_SECRET_ACCESS_KEY",
                S3_SECRET,
                "AZURE_STORAGE_CONNECTION_STRING",
                "AccountName=%s;AccountKey=%s;BlobEndpoint=%s/%1$s".formatted(ACCOUNT, AZURE_KEY, azureOrigin()));
    }

    /** An account SAS that permits everything on blobs. */
    public static String sasToken() {
        String expiry = LocalDate.now(ZoneOffset.UTC).plusDays(2).toString();
        String signed = String.join("\n", ACCOUNT, "rwdlac", "b", "sco", "", expiry, "", "", "2019-12-12", "");
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(Base64.getDecoder().decode(AZURE_KEY), mac.getAlgorithm()));
            return "sv=2019-12-12&ss=b&srt=sco&sp=rwdlac&se=" + expiry + "&sig="
                    + URLEncoder.encode(Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8))), UTF_8);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try (azure) {
            s3.close();
        }
    }

    private void startSeaweed(int filerPort) {
        List<Object> words = new ArrayList<>(List.of(
                TestPrograms.installed("seaweedfs/bin/weed"),
                "server",
                "-dir=" + s3.folder(),
                "-ip=127.0.0.1",
                "-master.telemetry=false",
                "-master.peers=none",
                "-master.volumeSizeLimitMB=200",
                "-volume.max=20",
                "-volume.minFreeSpace=1MiB",
                "-master.port=" + TestPrograms.freePort(),
                "-volume.port=" + TestPrograms.freePort(),
                "-filer.port=" + filerPort,
                "-filer.localSocket=" + s3.folder().resolve("filer.sock"),
                "-s3",
                "-s3.port=" + s3.port(),
                "-s3.port.iceberg=0",
                "-s3.localSocket=" + s3.folder().resolve("s3.sock"),
                "-s3.config=" + s3.write("s3.json", """
                        {"identities": [{"name": "tester", "actions": ["Admin", "Read", "Write", "List"],
                          "credentials": [{"accessKey": "%s", "secretKey": "%s"}]}]}""".formatted(S3_KEY_ID, S3_SECRET))));
        List.of("master", "volume", "filer", "s3")
                .forEach(part -> words.add("-" + part + ".port.grpc=" + TestPrograms.freePort()));
        s3.serve("Start Seaweed S3 API Server", words.toArray());
    }

    private static void put(String url, String content) {
        try (HttpClient client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpRequest request = HttpRequest.newBuilder(URI.create(url))
                    .PUT(HttpRequest.BodyPublishers.ofString(content))
                    .build();
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .pollDelay(Duration.ZERO)
                    .ignoreExceptions()
                    .until(() -> client.send(request, HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            == 201);
        }
    }
}
