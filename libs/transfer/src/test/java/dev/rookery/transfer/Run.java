package dev.rookery.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.transfer.copy.Copier;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.load.Loader;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.option.OptionReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;

/** One task, as a test starts it: any number of attempts, and what they said. */
final class Run implements Monitor {
    private static final Map<Vendor, TestingServer> TARGETS = new EnumMap<>(Vendor.class);
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    final List<String> warnings = new CopyOnWriteArrayList<>();
    final List<String> notes = new CopyOnWriteArrayList<>();
    final List<Stage> stages = new CopyOnWriteArrayList<>();

    private final String id = UUID.randomUUID().toString();
    private final Path state;
    private Cancellation cancellation = new Cancellation();
    private Consumer<Stage> onStage = stage -> {};
    private String user = TestingServer.USER;

    Run(Path folder) {
        try {
            state = Files.createTempDirectory(folder, "state");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static TestingServer source(Vendor vendor) {
        return TestingServer.shared(vendor);
    }

    /** A second server per vendor for all tests, in another time zone. It ends with the JVM. */
    static synchronized TestingServer target(Vendor vendor) {
        return TARGETS.computeIfAbsent(vendor, key -> {
            TestingServer server = TestingServer.start(
                    key, "--local-infile=1", "--default-time-zone=-09:30", "--max-allowed-packet=64M");
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            return server;
        });
    }

    /** Makes a new schema from SQL, or from the resources of these names. */
    static String schema(TestingServer server, String... scripts) {
        String name = "t" + SCHEMAS.incrementAndGet();
        server.execute("CREATE DATABASE " + name);
        for (String script : scripts) {
            MariaDbClient.run(server, "USE " + name + ";\n" + (script.endsWith(".sql") ? resource(script) : script));
        }
        return name;
    }

    static Selection only(String schema) {
        return new Selection.Schemas(List.of(schema));
    }

    /** Options are JSON less the braces, with single quotes. */
    static OptionReader options(String text) {
        return new OptionReader(Json.MAPPER.readTree("{" + text.replace('\'', '"') + "}"));
    }

    Run as(String account) {
        user = account;
        return this;
    }

    /** Runs an action, once, on the thread that begins the named stage. */
    Run at(String stageName, Consumer<Stage> action) {
        AtomicBoolean done = new AtomicBoolean();
        onStage = stage -> {
            if (stage.name().equals(stageName) && !done.getAndSet(true)) {
                action.accept(stage);
            }
        };
        return this;
    }

    /** Runs an action beside the transfer, once the named stage has come that far. */
    Run during(String stageName, double share, Runnable action) {
        return at(
                stageName,
                stage -> Thread.ofPlatform().daemon().start(() -> {
                    await().atMost(Duration.ofMinutes(1))
                            .pollInterval(Duration.ofMillis(1))
                            .until(() -> stage.current() >= stage.total() * share);
                    action.run();
                }));
    }

    void cancel() {
        cancellation.cancel();
    }

    Totals dump(TestingServer server, Selection selection, Path folder, String options) {
        return dump(server, selection, new FolderStorage(folder), options);
    }

    Totals dump(TestingServer server, Selection selection, Storage storage, String options) {
        return Dumper.dump(
                endpoint(server, user, true),
                selection,
                storage,
                read(options, reader -> DumpOptions.read(reader, selection)),
                attempt());
    }

    Totals load(Path folder, TestingServer server, String options) {
        return load(new FolderStorage(folder), endpoint(server, user, false), options);
    }

    Totals load(Storage storage, Endpoint endpoint, String options) {
        return Loader.load(storage, endpoint, read(options, LoadOptions::read), attempt());
    }

    Totals copy(TestingServer from, Selection selection, TestingServer to, String options) {
        return Copier.copy(
                endpoint(from, user, true),
                selection,
                endpoint(to, TestingServer.USER, false),
                read(options, reader -> CopyOptions.read(reader, selection)),
                attempt());
    }

    static Endpoint endpoint(TestingServer server, String account, boolean readOnly) {
        return new Endpoint(
                ConnectionUri.parse(server.uri().replace(TestingServer.USER, account)),
                new Secret(TestingServer.PASSWORD),
                readOnly);
    }

    @Override
    public void message(MessageLevel level, String text) {
        (level == MessageLevel.WARNING ? warnings : notes).add(text);
    }

    @Override
    public void begin(Stage stage) {
        stages.add(stage);
        onStage.accept(stage);
    }

    Attempt attempt() {
        cancellation = new Cancellation();
        return new Attempt(id, state, this, cancellation, Duration.ofSeconds(2), "");
    }

    static <T> T read(String text, Function<OptionReader, T> parse) {
        OptionReader reader = options(text);
        T options = parse.apply(reader);
        reader.finish();
        return options;
    }

    private static String resource(String name) {
        try (InputStream input = Run.class.getResourceAsStream(name)) {
            return new String(input.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
