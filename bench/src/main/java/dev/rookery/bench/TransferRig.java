package dev.rookery.bench;

import dev.rookery.contracts.Json;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A source with data, an empty target, and each way to move the data from one to the other. Every load is checked. */
final class TransferRig implements AutoCloseable {
    private static final String[] SERVER = {"--innodb-buffer-pool-size=2G", "--innodb-flush-log-at-trx-commit=1"};

    private final TestingServer source = TestingServer.start(Vendor.MARIADB, SERVER);
    private final TestingServer target = TestingServer.start(Vendor.MARIADB, SERVER);
    private final Path files;
    private final TestingRookery rookery;
    private final StdioClient agent;
    private final List<String> tables;
    private final String checksums;
    private final long hostPid;
    private final Samples starts = new Samples();

    TransferRig(Path scratch, DataSet data) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "rig");
        files = Files.createDirectory(folder.resolve("files"));
        MariaDbClient.run(source, "CREATE DATABASE shop; USE shop; " + data.script());
        tables = source.column("SHOW TABLES FROM shop");
        checksums = checksums(source);
        rookery = TestingRookery.launcher(folder.resolve("home"));
        rookery.succeed("setup", "--addPaths=" + files);
        rookery.succeed(
                "setup",
                "--addConnection=" + source.uri(),
                "--connectionName=source",
                "--password=" + TestingServer.PASSWORD);
        rookery.succeed(
                "setup",
                "--addConnection=" + target.uri(),
                "--connectionName=target",
                "--password=" + TestingServer.PASSWORD);
        agent = rookery.stdio();
        agent.call("util_list_tasks").ok();
        hostPid = Json.MAPPER
                .readTree(rookery.succeed("status", "--json"))
                .at("/service_host/pid")
                .asLong();
    }

    /** One way to do the work. Only {@code work} is timed. */
    record Method(String label, Samples.Work before, Samples.Work work, Samples.Work after) {}

    Method rookeryDump() {
        return dump(
                "Rookery",
                "rookery",
                () -> task(
                        "util_dump_schemas",
                        "connection_id",
                        "source",
                        "schemas",
                        List.of("shop"),
                        "output_url",
                        files.resolve("rookery").toString()));
    }

    /** Runs after {@link #rookeryDump}. */
    Method dumpFloor() {
        return DumpFloor.of(files.resolve("rookery"), files.resolve("floor"));
    }

    Method mariaDbDump() {
        return dump(
                "`mariadb-dump \\| zstd -1`", "shop.sql.zst", () -> shell(sqlDump() + " | zstd -q -1 >shop.sql.zst"));
    }

    /** Before 0.12 it knows only gzip, so it is also run without compression. */
    Method myDumper(String folder, String flags) {
        return dump(
                myDumperName() + " " + flags,
                folder,
                () -> shell(
                        "mydumper " + myLogin(source) + " -B shop -t 4 -o " + folder + " " + flags.replace("`", "")));
    }

    Method rookeryLoad() {
        return load(
                "Rookery",
                () -> task(
                        "util_load_dump",
                        "connection_id",
                        "target",
                        "url",
                        files.resolve("rookery").toString(),
                        "options",
                        Map.of("resetProgress", true)));
    }

    Method mariaDbLoad() {
        return load("`mariadb < dump.sql`", () -> shell("zstd -dc shop.sql.zst | " + client("mariadb", target)));
    }

    Method myLoader(String folder, String remark) {
        return load(
                myDumperName().replace("mydumper", "myloader") + remark,
                () -> shell("myloader " + myLogin(target) + " -t 4 -d " + folder));
    }

    /** Each table by a client of its own, from a text file that is already unpacked. */
    Method loadData(boolean indexesLast) {
        Method load = load(
                indexesLast
                        ? "`LOAD DATA` per table, then its indexes"
                        : "`LOAD DATA … REPLACE` per table, indexes in place",
                () -> shell(tables.stream()
                                .map(table -> client("mariadb", target) + " --local-infile shop <" + table + ".sql &")
                                .collect(Collectors.joining(" "))
                        + " wait"));
        return new Method(
                load.label(),
                () -> {
                    target.execute("CREATE DATABASE shop");
                    for (String table : tables) {
                        writeLoadScript(table, indexesLast);
                    }
                },
                load.work(),
                load.after());
    }

    Method loadFloor() throws SQLException {
        LoadFloor floor = new LoadFloor(source, tables);
        return load("Floor: rows sent ready-made from memory", () -> floor.load(target));
    }

    Method copyFloor() throws SQLException {
        LoadFloor floor = new LoadFloor(source, tables);
        return load("Floor: a load's, while the source is read", () -> floor.loadWhileReading(source, target));
    }

    /** Packed as Rookery packs, for a release that knows only gzip. */
    Method myDumperThenZstd(String folder, String flags) {
        Method dump = myDumper(folder, flags);
        return dump(dump.label() + ", then `zstd -1`", folder, () -> {
            dump.work().run();
            shell("find " + folder + " -name '*.sql' | xargs -P4 -n$((1 + $(ls " + folder
                    + " | wc -l) / 16)) zstd -q -1 --rm");
        });
    }

    Duration serversProcessorTime() {
        return processorTime(source.pid()).plus(processorTime(target.pid()));
    }

    Duration hostProcessorTime() {
        return processorTime(hostPid);
    }

    private static Duration processorTime(long pid) {
        return ProcessHandle.of(pid).orElseThrow().info().totalCpuDuration().orElseThrow();
    }

    Method rookeryCopy() {
        return load(
                "Rookery",
                () -> task(
                        "util_copy_schemas",
                        "connection_id",
                        "source",
                        "schemas",
                        List.of("shop"),
                        "target_connection_id",
                        "target"));
    }

    Method pipe() {
        return load("`mariadb-dump \\| mariadb`", () -> shell(sqlDump() + " | " + client("mariadb", target)));
    }

    static boolean myDumperIsModern() {
        return !myDumperName().startsWith("mydumper 0.1");
    }

    /** From the call to the task's own {@code started_at}. */
    double startMillis() {
        return starts.medianMillis();
    }

    double hostPeakMegabytes() throws IOException {
        return WireClient.peakMegabytes(hostPid);
    }

    @Override
    public void close() {
        try (source;
                target;
                agent) {
            rookery.succeed("stop");
        }
    }

    Path file(String name) {
        return files.resolve(name);
    }

    /** Runs the mariadb client with these arguments, as {@link #onTarget} does. */
    void onSource(String arguments) throws IOException, InterruptedException {
        shell(client("mariadb", source) + " " + arguments);
    }

    void onTarget(String arguments) throws IOException, InterruptedException {
        shell(client("mariadb", target) + " " + arguments);
    }

    /** A load into a table that is there already, empty and with its indexes. */
    Method fill(String label, String table, Samples.Work work) {
        return new Method(
                label,
                () -> target.execute(
                        "CREATE DATABASE shop",
                        "USE shop",
                        SplitDefinition.of(source, table).whole()),
                work,
                load(label, work).after());
    }

    Method dump(String label, String output, Samples.Work work) {
        return new Method(label, () -> shell("rm -rf " + output), work, () -> {});
    }

    private Method load(String label, Samples.Work work) {
        return new Method(label, () -> {}, work, () -> {
            if (!checksums(target).equals(checksums)) {
                throw new IllegalStateException(label + " changed the data");
            }
            target.execute("DROP DATABASE shop");
        });
    }

    void task(String tool, Object... arguments) {
        Instant called = Instant.now();
        String id = agent.call(tool, arguments).ok().get("task_id").asString();
        JsonNode task = ((Agent) agent::call).follow(id);
        if (!task.get("status").asString().equals("completed")) {
            throw new IllegalStateException(task.toString());
        }
        starts.add(Duration.between(called, Instant.parse(task.get("started_at").asString()))
                .toNanos());
    }

    private void writeLoadScript(String table, boolean indexesLast) throws IOException, SQLException {
        Path text = files.resolve(table + ".tsv");
        if (!Files.exists(text)) {
            source.execute("SELECT * FROM shop.%s INTO OUTFILE '%s' CHARACTER SET binary".formatted(table, text));
        }
        SplitDefinition definition = SplitDefinition.of(source, table);
        Files.writeString(
                files.resolve(table + ".sql"),
                "%s; SET foreign_key_checks = 0, unique_checks = %d; LOAD DATA LOCAL INFILE '%s' %s INTO TABLE %s CHARACTER SET binary; %s"
                        .formatted(
                                indexesLast ? definition.withoutKeys() : definition.whole(),
                                indexesLast ? 1 : 0,
                                text,
                                indexesLast ? "" : "REPLACE",
                                table,
                                indexesLast ? definition.addingKeys() : ""));
    }

    private String checksums(TestingServer server) {
        try {
            return secondColumn(
                            server,
                            tables.stream()
                                    .map(table -> "shop." + table)
                                    .collect(Collectors.joining(",", "CHECKSUM TABLE ", "")))
                    + server.value("SELECT COUNT(*) FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = 'shop'");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    static List<String> secondColumn(TestingServer server, String sql) throws SQLException {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(2));
            }
            return values;
        }
    }

    private String sqlDump() {
        return client("mariadb-dump", source) + " --single-transaction --databases shop";
    }

    private static String client(String program, TestingServer server) {
        return String.join(" ", MariaDbClient.command(program, server));
    }

    private static String myLogin(TestingServer server) {
        return "-h 127.0.0.1 -P %d -u %s -p %s".formatted(server.port(), TestingServer.USER, TestingServer.PASSWORD);
    }

    private static String myDumperName() {
        return TestingRookery.finish(new ProcessBuilder("mydumper", "--version"), "")
                .out()
                .split(",")[0]
                .replace(" v", " ")
                .strip();
    }

    private void shell(String command) throws IOException, InterruptedException {
        Path log = files.resolve("peer.log");
        if (new ProcessBuilder("bash", "-o", "pipefail", "-c", command)
                        .directory(files.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start()
                        .waitFor()
                != 0) {
            throw new IllegalStateException(command + "\n" + Files.readString(log));
        }
    }
}
