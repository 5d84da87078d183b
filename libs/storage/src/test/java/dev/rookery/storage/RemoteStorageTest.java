package dev.rookery.storage;

import static dev.rookery.testing.StorageServers.BUCKET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import dev.rookery.access.Credentials;
import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.RemoteGuard;
import dev.rookery.access.Secret;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.storage.FakeOci.Fault;
import dev.rookery.storage.RemoteStorage.Use;
import dev.rookery.testing.StorageServers;
import dev.rookery.testing.TestingServer;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.format.FileStore;
import dev.rookery.transfer.load.Loader;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.option.OptionReader;
import dev.rookery.transfer.option.StorageOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.Duration;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteStorageTest {
    private static StorageServers servers;

    private final Cancellation cancellation = new Cancellation();
    private final Map<String, String> environment = new HashMap<>(servers.environment());
    private Tuning tuning = new Tuning(2, 1000, Duration.ofSeconds(60), Duration.ofMillis(1));
    private Secret sasToken = Secret.EMPTY;
    private FakeOci oci;
    private RemoteGuard guard;
    private PathGuard paths;
    private Path files;

    @BeforeAll
    static void start() {
        CompletableFuture<TestingServer> database =
                CompletableFuture.supplyAsync(() -> TestingServer.shared(TestingServer.Vendor.MARIADB));
        servers = new StorageServers();
        database.join();
    }

    @AfterAll
    static void stop() {
        servers.close();
    }

    @BeforeEach
    void allow(@TempDir Path folder) throws IOException {
        oci = new FakeOci();
        files = Files.createDirectory(folder.resolve("files"));
        Home home = new Home(folder.resolve("home"));
        SettingsStore settings = new SettingsStore(home);
        settings.allowPath(files);
        paths = new PathGuard(home, settings);
        guard = new RemoteGuard(settings);
        Stream.of(servers.s3Origin(), servers.azureOrigin(), oci.origin())
                .forEach(host -> guard.changeHost(host, true));
        Stream.of("s3://files", "azure://rookery/files", "oci://files", "oci://space/files")
                .forEach(bucket -> guard.changeBucket(bucket, true));
        environment.put("AWS_CONFIG_FILE", files.resolve("none").toString());
        environment.put("AWS_SHARED_CREDENTIALS_FILE", files.resolve("none").toString());
    }

    @AfterEach
    void closeTheFake() {
        oci.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3", "azure", "sas", "granted", "signed"})
    void everyStoreActsAsAFolder(String kind) throws Exception {
        // Only S3 has a least size for a part.
        int part = kind.equals("s3") ? 5 * 1024 * 1024 : 1000;
        tuning = new Tuning(2, part, tuning.patience(), tuning.firstPause());
        FileStore store = store(kind, kind + " é+/");
        List<String> names = List.of("@.json", "a%2Fb@@0.tsv", "鴉 &+=~*'.txt", "empty", "z");
        assertThat(store.list()).isEmpty();
        names.forEach(name -> store.write(name, name.equals("empty") ? new byte[0] : name.getBytes(UTF_8)));
        store(kind, kind + " é+/deeper/").write("x", new byte[1]);
        store.mark("claim");
        byte[] large = random(2 * part + 1);
        store.draft("large").write(large);
        store.draft("dropped").write(large, 0, part + 1);
        assertThat(store.exists("large")).isFalse();
        store.publish("large");
        store.close();

        FileStore again = store(kind, kind + " é+/");
        assertThat(again.size("large")).isEqualTo(large.length);
        assertThat(again.list())
                .containsAll(names)
                .contains("deeper/", "claim.dumping", "large")
                .hasSize(8);
        assertThat(again.read("large")).isEqualTo(large);
        assertThat(again.read("empty")).isEmpty();
        assertThat(again.read(names.get(2))).asString(UTF_8).isEqualTo(names.get(2));
        for (int size : List.of(3, part + 1)) {
            try (FileStore.Staged clash = again.stage("z", "task")) {
                clash.output().write(large, 0, size);
                assertThatThrownBy(() -> clash.publish(false)).isInstanceOf(FileAlreadyExistsException.class);
            }
        }
        assertThat(again.read("z")).asString().isEqualTo("z");
        again.delete("z");
        again.delete("z");
        assertThat(again.list()).doesNotContain("z");
        assertFails(() -> again.read("absent"), "absent", "404");
        assertThat(oci.uploads).isEmpty();
    }

    @Test
    void aResumedDumpWithdrawsThePartsThatItsPredecessorLeftInS3() throws IOException {
        Login login = S3Login.of((StorageOptions.S3) options(s3("")), caller());
        Bucket bucket = login.bucket().apply(new Http(login.signer(), tuning, cancellation));
        Bucket.Upload own = bucket.begin("crashed/data");
        Bucket.Upload other = bucket.begin("crashed/deeper/data");
        FileStore store = find(s3(""), "crashed", Use.DUMP);
        store.mark("claim");
        store.prepare();
        assertThatThrownBy(() -> own.part(1, new byte[1])).hasMessageContaining("NoSuchUpload");
        other.part(1, new byte[1]);
    }

    @Test
    void failuresThatPassAreRiddenOutAndTheOthersNamed() throws IOException {
        tuning = new Tuning(2, 1000, Duration.ofMillis(1500), Duration.ofMillis(1));
        FileStore store = find("", oci.url("d/"), Use.DUMP);
        byte[] content = random(100_000);
        oci.faults.addAll(List.of(Fault.CONFLICT, Fault.NONE, Fault.HANG_UP, Fault.NONE, Fault.BUSY, Fault.SILENCE));
        store.write("small", random(2500));
        assertThat(oci.objects.get("d/small")).isEqualTo(random(2500));

        oci.objects.put("d/f", content);
        oci.faults.addAll(List.of(Fault.BREAK_BODY, Fault.BUSY, Fault.STALL_BODY, Fault.BREAK_BODY, Fault.HALF_RANGE));
        assertThat(store.read("f")).isEqualTo(content);
        assertThat(oci.faults).isEmpty();

        oci.faults.add(Fault.BREAK_BODY);
        try (InputStream changing = store.open("f")) {
            oci.objects.put("d/f", random(99_999));
            assertFails(changing::readAllBytes, "changed while it was read");
        }
        oci.faults.addAll(Collections.nCopies(Http.MOST_TRIES, Fault.BUSY));
        assertFails(store::list, "503 ServiceUnavailable");

        oci.faults.add(Fault.STALL_BODY);
        try (InputStream stalled = store.open("f")) {
            cancellation.cancel();
            assertFails(stalled::readAllBytes, "cancelled");
        }
    }

    @Test
    void aDumpGoesThroughAPreAuthenticatedUrlWhichNoMessageShows() throws IOException {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        server.execute("CREATE DATABASE par", "CREATE TABLE par.t SELECT seq FROM par.seq_1_to_1000");
        Endpoint endpoint = new Endpoint(ConnectionUri.parse(server.uri()), new Secret(TestingServer.PASSWORD), false);
        Selection all = new Selection.Schemas(List.of("par"));
        DumpOptions options = DumpOptions.read(new OptionReader(null), all);
        Dumper.dump(endpoint, all, find("", oci.url("d/"), Use.DUMP), options, attempt("dump"));
        server.execute("DROP DATABASE par");
        Loader.load(
                find("", oci.url("d/"), Use.DUMP), endpoint, LoadOptions.read(new OptionReader(null)), attempt("load"));
        assertThat(server.value("SELECT SUM(seq) FROM par.t")).isEqualTo("500500");

        assertFails(
                () -> Dumper.dump(endpoint, all, find("", oci.url("d/"), Use.DUMP), options, attempt("other")),
                "/p/***/n/space/b/files/o/d is not empty");
        oci.objects.remove("d/@.done.json");
        oci.objects.put("d/par@t@@9.tsv.zst", new byte[1]);
        assertFails(
                () -> Dumper.dump(endpoint, all, find("", oci.url("d/"), Use.DUMP), options, attempt("dump")),
                "par@t@@9.tsv.zst",
                "cannot delete");
        assertFails(
                () -> find("", oci.url("d/").replace("/p/", "/p/x"), Use.DUMP).list(),
                "401 NotAuthenticated",
                "expired");
        assertFails(() -> find("", oci.url("d"), Use.DUMP), "ends in a slash");
    }

    @Test
    void aUrlIsFollowedOnlyToAllowedHosts() {
        oci.objects.put("f", new byte[] {7});
        oci.redirection = oci.url("f");
        String url = oci.origin() + "/data/t 1.csv?sig=" + FakeOci.TOKEN;
        oci.faults.addAll(List.of(Fault.BUSY, Fault.REDIRECT));
        assertThat(find("", url, Use.IMPORT).size("t 1.csv")).isZero();
        assertThat(find("", url, Use.IMPORT).read("t 1.csv")).containsExactly(7);

        oci.redirection = oci.url("f").replace("127.0.0.1", "localhost");
        oci.faults.add(Fault.REDIRECT);
        assertFails(() -> find("", url, Use.IMPORT).read("t 1.csv"), "--addHosts=http://localhost:");
        assertFails(() -> find("", url, Use.IMPORT).read("t 1.csv"), "/data/t 1.csv", "401");
        assertFails(() -> find("", url, Use.EXPORT), "Only an import");
        assertFails(() -> find("", url.replace("//", "//me:" + FakeOci.TOKEN + "@"), Use.IMPORT), "user name");
    }

    @Test
    void aHostThatIsAllowedForReadingTakesNoRows() {
        oci.objects.put("d/f", new byte[] {7});
        guard.changeBucket("oci://space/files", false);

        assertFails(() -> find("", oci.url("d/"), Use.DUMP), "--addBuckets=oci://space/files");
        assertFails(() -> find("", oci.url("t.csv"), Use.EXPORT), "--addBuckets=oci://space/files");
        assertThat(find("", oci.url("d/"), Use.LOAD).list()).containsExactly("f");
        assertThat(find("", oci.url("d/f"), Use.IMPORT).read("f")).containsExactly(7);
    }

    @Test
    void onlyWhatTheOperatorAllowsIsUsed() {
        assertFails(() -> find("'s3BucketName': 'other'", "d", Use.DUMP), "--addBuckets=s3://other");
        assertFails(
                () -> find("'azureContainerName': 'files', 'azureStorageAccount': 'theirs'", "d", Use.DUMP),
                "azure://theirs/files");
        assertFails(
                () -> find("'osBucketName': 'files', 'osNamespace': 'theirs'", "d", Use.DUMP), "oci://theirs/files");
        assertFails(
                () -> find(s3("").replace(servers.s3Origin(), servers.s3Origin() + "/other"), "d", Use.DUMP),
                "has a path");
        assertFails(
                () -> find(
                        "'azureContainerName': 'files', 'azureStorageAccount': 'AccountKey=" + FakeOci.TOKEN + "'",
                        "d",
                        Use.DUMP),
                "is not a bucket");
        assertFails(() -> find(s3(""), "../other/d", Use.DUMP), "a part . or ..");
        assertFails(() -> find(s3(""), "d", Use.DUMP).read("../x"), "not the name of a file");
        assertFails(() -> find(s3(", 's3Region': 'a/b'"), "d", Use.DUMP), "region");
        assertFails(
                () -> find(s3(", 's3CredentialsFile': '" + files.resolveSibling("keys") + "'"), "d", Use.DUMP),
                "allowed path");
        assertFails(
                () -> options(
                        "'s3Region': 'x', 'osBucketName': 'a', 'azureContainerName': 'b', 'ociAuth': 'instance_principal'"),
                "needs s3BucketName",
                "conflicts with",
                "ociAuth");
        guard.changeHost(servers.s3Origin() + "/", false);
        assertFails(() -> find(s3(""), "d", Use.DUMP), "--addHosts=" + servers.s3Origin());

        assertThat(guard.changeHost("Files.Example.com:443", true)).isEqualTo("https://files.example.com");
        assertFails(() -> guard.changeHost("files.example.com/only/this", true), "no path");
        assertFails(() -> guard.changeBucket("files", true), "s3://name");
        assertThat(S3Login.amazonAddress("a-b", "eu-west-1")).isEqualTo("https://a-b.s3.eu-west-1.amazonaws.com");
        assertThat(S3Login.amazonAddress("a.b", "cn-north-1")).isEqualTo("https://s3.cn-north-1.amazonaws.com.cn/a.b");
    }

    @Test
    void keysComeFromVariablesOrFilesAndFromNothingElse() throws IOException {
        Path keys = Files.writeString(files.resolve("keys"), """
                [good]
                aws_access_key_id = %s
                aws_secret_access_key = %s
                [program]
                credential_process = touch %s
                """.formatted(
                        StorageServers.S3_KEY_ID, StorageServers.S3_SECRET, files.resolve("ran")));
        environment.put("AWS_SECRET_ACCESS_KEY", "wrong");
        String profile = ", 's3CredentialsFile': '" + keys + "', 's3Profile': '%s'";
        assertFails(() -> find(s3(""), "d", Use.DUMP).list(), "403 SignatureDoesNotMatch");
        assertThat(find(s3(profile.formatted("good")), "d", Use.DUMP).list()).isEmpty();
        assertFails(() -> find(s3(profile.formatted("program")), "d", Use.DUMP), "runs no program");
        assertFails(() -> find(s3(profile.formatted("absent")), "d", Use.DUMP), "has no access key");
        assertThat(files.resolve("ran")).doesNotExist();

        String connection = environment.remove("AZURE_STORAGE_CONNECTION_STRING");
        Path config = Files.writeString(
                files.resolve("azure"), "\uFEFF[storage]\r\nconnection_string = " + connection + "\r\n");
        assertThat(find("'azureContainerName': 'files', 'azureConfigFile': '" + config + "'", "d", Use.DUMP)
                        .list())
                .isEmpty();
    }

    private FileStore store(String kind, String prefix) throws Exception {
        if (kind.equals("sas")) {
            sasToken = new Secret("?" + StorageServers.sasToken());
            environment.computeIfPresent(
                    "AZURE_STORAGE_CONNECTION_STRING", (name, text) -> text.replaceFirst("AccountKey=[^;]*;", ""));
        }
        return switch (kind) {
            case "s3" -> find(s3(""), prefix, Use.DUMP);
            case "granted" -> find("", oci.url(prefix), Use.DUMP);
            case "signed" ->
                new ObjectStore(
                        new OciBucket(new Http(ociLogin().signer(), tuning, cancellation), oci.origin(), "", BUCKET),
                        prefix,
                        "oci",
                        files);
            default -> find("'azureContainerName': 'files'", prefix, Use.DUMP);
        };
    }

    /** Only its signer is used: its address is Oracle's. */
    private Login ociLogin() throws Exception {
        Path config = files.resolve("oci");
        if (!Files.exists(config)) {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(1024);
            KeyPair pair = generator.generateKeyPair();
            Path key = Files.writeString(
                    files.resolve("key.pem"),
                    "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\nOCI_API_KEY"
                            .formatted(Base64.getMimeEncoder()
                                    .encodeToString(pair.getPrivate().getEncoded())));
            Files.writeString(
                    config, "[DEFAULT]\ntenancy=t\nuser=x\nregion=r\n[own]\nuser=u\nfingerprint=f\nkey_file=" + key);
            oci.signatureIsGood = exchange -> isSigned(exchange, pair);
        }
        return OciLogin.of(
                (StorageOptions.Oci)
                        options("'osBucketName': 'files', 'ociProfile': 'own', 'ociConfigFile': '" + config + "'"),
                caller());
    }

    private static boolean isSigned(HttpExchange exchange, KeyPair pair) {
        Matcher parts = Pattern.compile(
                        "keyId=\"t/u/f\",algorithm=\"rsa-sha256\",headers=\"(date \\(request-target\\) host.*)\",signature=\"(.*)\"")
                .matcher(exchange.getRequestHeaders().getFirst("Authorization"));
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(pair.getPublic());
            assertThat(parts.find()).isTrue();
            signature.update(Stream.of(parts.group(1).split(" "))
                    .map(name -> name + ": "
                            + (name.startsWith("(")
                                    ? exchange.getRequestMethod().toLowerCase(Locale.ROOT) + " "
                                            + exchange.getRequestURI()
                                    : exchange.getRequestHeaders().getFirst(name)))
                    .collect(Collectors.joining("\n"))
                    .getBytes(UTF_8));
            return signature.verify(Base64.getDecoder().decode(parts.group(2)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private FileStore find(String options, String location, Use use) {
        return new RemoteStorage(caller(), files, tuning)
                .find(options(options), location, use)
                .store()
                .apply(cancellation);
    }

    private Caller caller() {
        return new Caller(Credentials.of(environment), sasToken, file -> paths.check(Path.of(file)), guard);
    }

    private Attempt attempt(String id) throws IOException {
        Monitor deaf = new Monitor() {
            @Override
            public void message(MessageLevel level, String text) {
                assertThat(text).doesNotContain(FakeOci.TOKEN);
            }

            @Override
            public void begin(Stage stage) {}
        };
        return new Attempt(id, Files.createDirectories(files.resolve(id)), deaf, cancellation);
    }

    private static String s3(String more) {
        return "'s3BucketName': 'files', 's3EndpointOverride': '" + servers.s3Origin() + "'" + more;
    }

    private static StorageOptions options(String text) {
        OptionReader reader = new OptionReader(Json.MAPPER.readTree("{" + text.replace('\'', '"') + "}"));
        StorageOptions options = StorageOptions.read(reader);
        reader.finish();
        return options;
    }

    private static byte[] random(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    private static void assertFails(ThrowingCallable work, String... parts) {
        assertThatThrownBy(work)
                .isInstanceOf(RookeryException.class)
                .hasMessageContainingAll(parts)
                .hasMessageNotContaining(FakeOci.TOKEN);
    }
}
