package dev.rookery.gateway.engines;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** The engines under test. Each server starts on first use, and all are reached through one gateway. */
enum Engine {
    MARIADB,
    MYSQL,
    POSTGRESQL,
    PGBOUNCER,
    SQLITE,
    CLICKHOUSE,
    MONGODB,
    REDIS,
    VALKEY,
    OPENSEARCH;

    private static final Map<Engine, Store> STORES = new EnumMap<>(Engine.class);
    private static final AtomicInteger NAMES = new AtomicInteger();

    private static final class Shared {
        static final Path FOLDER = newFolder();
        static final Path HOME = FOLDER.resolve("home");
        static final StdioClient GATEWAY = TestingRookery.in(HOME).stdio();

        static {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                GATEWAY.close();
                TestPrograms.deleteTree(FOLDER);
            }));
        }

        private static Path newFolder() {
            try {
                return Files.createTempDirectory("rookery-engines");
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** An open connection of the gateway. */
    record Link(String id) implements AutoCloseable {
        StdioClient.Pending start(String tool, Object... arguments) {
            return Shared.GATEWAY.start(
                    tool,
                    Stream.concat(Stream.of("connection_id", id), Stream.of(arguments))
                            .toArray());
        }

        ToolReply call(String tool, Object... arguments) {
            return start(tool, arguments).reply();
        }

        ToolReply call(Store.Call call, Object... more) {
            return call(
                    call.tool(),
                    Stream.concat(Stream.of(call.arguments()), Stream.of(more)).toArray());
        }

        /** The text of a call that must have succeeded. */
        String text(String tool, Object... arguments) {
            ToolReply reply = call(tool, arguments);
            reply.ok();
            return reply.text();
        }

        @Override
        public void close() {
            call("db.close").ok();
        }
    }

    static StdioClient gateway() {
        return Shared.GATEWAY;
    }

    /** A name that no other test uses. */
    static String newName() {
        return "t" + NAMES.incrementAndGet() + "x";
    }

    static Path newFile() {
        return Shared.FOLDER.resolve(newName());
    }

    static ServerProcess endingWithTheTests(ServerProcess server) {
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        return server;
    }

    static Link connect(String uri, boolean readOnly) {
        Secret password = uri.startsWith("sqlite") ? Secret.EMPTY : new Secret(TestingServer.PASSWORD);
        new ProfileStore(new Home(Shared.HOME))
                .put(new ProfileChange(ConnectionUri.parse(uri), password, null, null, readOnly));
        return new Link(Shared.GATEWAY.connect(uri));
    }

    Link connect(boolean readOnly) {
        return connect(store().uri(TestingServer.USER), readOnly);
    }

    Store store() {
        return STORES.computeIfAbsent(this, engine -> switch (engine) {
            case MARIADB -> new MariaDbStore(TestingServer.Vendor.MARIADB);
            case MYSQL -> new MariaDbStore(TestingServer.Vendor.MYSQL);
            case POSTGRESQL -> new PostgresStore(false);
            case PGBOUNCER -> new PostgresStore(true);
            case SQLITE -> new SqliteStore(newFile());
            case CLICKHOUSE -> new ClickHouseStore();
            case MONGODB -> new MongoStore();
            case REDIS -> new RedisStore("redis", TestPrograms.onPath("redis-server"));
            case VALKEY -> new RedisStore("valkey", TestPrograms.installed("valkey/bin/valkey-server"));
            case OPENSEARCH -> new SearchStore();
        });
    }

    SqlStore sql() {
        return (SqlStore) store();
    }
}
