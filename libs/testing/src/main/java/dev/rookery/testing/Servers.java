package dev.rookery.testing;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts real servers other than MariaDB and MySQL. Where there is a login, it is {@link TestingServer#USER}'s. */
public final class Servers {
    private Servers() {}

    /** Its database is {@code postgres}. */
    public static ServerProcess postgres() {
        ServerProcess server = new ServerProcess(true);
        Path data = server.folder().resolve("data");
        server.prepare(
                postgresProgram("initdb"),
                "--no-sync",
                "--encoding=UTF8",
                "--auth=scram-sha-256",
                "--username=" + USER,
                "--pwfile=" + server.write("password", PASSWORD),
                data);
        return server.serve(
                "ready to accept connections",
                postgresProgram("postgres"),
                "-D",
                data,
                "-F",
                "-h",
                "127.0.0.1",
                "-p",
                server.port(),
                "-k",
                "");
    }

    /** A program of the newest PostgreSQL in Debian's layout, such as {@code pg_dump}. */
    public static Path postgresProgram(String name) {
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            return versions.max(Comparator.naturalOrder())
                    .orElseThrow()
                    .resolve("bin")
                    .resolve(name);
        } catch (IOException e) {
            throw new UncheckedIOException("PostgreSQL is missing. Run scripts/test, which installs it.", e);
        }
    }

    /** Pools by transaction, the mode that keeps least of a session. {@code users} all have the same password. */
    public static ServerProcess pgBouncer(ServerProcess postgres, List<String> users) {
        ServerProcess server = new ServerProcess(true);
        Path logins = server.write(
                "users",
                users.stream()
                        .map(user -> "\"%s\" \"%s\"\n".formatted(user, PASSWORD))
                        .collect(Collectors.joining()));
        return server.serve("process up", TestPrograms.onPath("pgbouncer"), server.write("pgbouncer.ini", """
                [databases]
                * = host=127.0.0.1 port=%d
                [pgbouncer]
                listen_addr = 127.0.0.1
                listen_port = %d
                unix_socket_dir =
                pool_mode = transaction
                auth_type = scram-sha-256
                auth_file = %s
                """.formatted(
                        postgres.port(), server.port(), logins)));
    }

    /** Redis or Valkey, with each user's line of the access list. */
    public static ServerProcess keyValue(Path program, List<String> users) {
        ServerProcess server = new ServerProcess(false);
        return server.serve("eady to accept connections", program, server.write("server.conf", """
                bind 127.0.0.1
                port %d
                appendonly yes
                # Else a write waits in memory while a sync runs, and a kill loses it.
                appendfsync no
                user default off
                %s
                """.formatted(
                        server.port(), String.join("\n", users))));
    }

    /** It asks for logins, and has none: the first user can be made from loopback. */
    public static ServerProcess mongo() {
        ServerProcess server = new ServerProcess(false);
        return server.serve(
                "Waiting for connections",
                TestPrograms.installed("mongodb/bin/mongod"),
                "--auth",
                "--bind_ip=127.0.0.1",
                "--port=" + server.port(),
                "--dbpath=" + server.folder(),
                "--nounixsocket",
                "--wiredTigerCacheSizeGB=0.25");
    }

    /** It has no logins: the package lacks the security plugin. */
    public static ServerProcess openSearch() {
        ServerProcess server = new ServerProcess(true);
        Path home = server.folder().resolve("home");
        // A copy, since the server writes beside its programs and its user may not see the tools folder.
        TestingRookery.finish(
                new ProcessBuilder(
                        "cp",
                        "-r",
                        TestPrograms.installed("opensearch/libexec/opensearch").toString(),
                        home.toString()),
                "");
        server.prepare("mkdir", "-p", home.resolve("plugins"));
        return server.withVariable("OPENSEARCH_JAVA_HOME", System.getProperty("java.home"))
                .withVariable("OPENSEARCH_TMPDIR", server.folder())
                .withVariable("OPENSEARCH_JAVA_OPTS", "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1")
                .serve(
                        "indices into cluster_state",
                        home.resolve("bin/opensearch"),
                        "-Ediscovery.type=single-node",
                        "-Enetwork.host=127.0.0.1",
                        "-Ehttp.port=" + server.port(),
                        "-Etransport.port=" + TestPrograms.freePort(),
                        "-Ecluster.routing.allocation.disk.threshold_enabled=false");
    }

    /** ClickHouse's own engine, embedded by its makers as chdb, behind a stand-in for its HTTP interface. */
    public static ServerProcess clickHouse() {
        ServerProcess server = new ServerProcess(false);
        try (InputStream script = requireNonNull(Servers.class.getResourceAsStream("clickhouse-http.js"))) {
            return server.withVariable("NODE_PATH", TestPrograms.installed("chdb/node_modules"))
                    .serve(
                            "listening",
                            TestPrograms.installed("node-24/bin/node"),
                            server.write("server.js", new String(script.readAllBytes(), UTF_8)),
                            server.port(),
                            server.folder().resolve("data"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
