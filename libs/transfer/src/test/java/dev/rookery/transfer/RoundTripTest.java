package dev.rookery.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The servers judge that what arrives is what left. */
class RoundTripTest extends TransferTest {
    @ParameterizedTest
    @EnumSource
    void everyTypeAndObjectSurvivesADumpAndACopy(Vendor vendor) {
        TestingServer from = Run.source(vendor);
        TestingServer to = Run.target(vendor);
        String schema = vendor == Vendor.MARIADB
                ? Run.schema(from, "values.sql", "mariadb.sql")
                : Run.schema(from, "values.sql");

        Totals dumped = run().dump(from, Run.only(schema), dump, "'checksum': true");
        Run load = run();
        assertThat(load.load(dump, to, "'checksum': true, 'deferTableIndexes': 'all', 'analyzeTables': 'on'"))
                .isEqualTo(dumped);
        assertThat(load.warnings).isEmpty();
        assertSame(from, schema, to, schema);

        assertThat(run().copy(from, Run.only(schema), to, "'checksum': true, 'dropExistingObjects': true"))
                .isEqualTo(dumped);
        assertSame(from, schema, to, schema);
        // SHOW CREATE TABLE spoils these on both sides alike, so a new row has to tell.
        to.execute("INSERT INTO " + schema + ".faces (id) VALUES (9)");
        assertThat(to.value("SELECT CONCAT(e, v, f + 0e0) FROM " + schema + ".faces WHERE id = 9"))
                .isEqualTo("🙃a😀?16777216");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'dialect': 'csv', 'compression': 'gzip;level=2'",
                "'dialect': 'tsv', 'compression': 'none', 'chunking': false",
                "'dialect': 'csv-unix', 'defaultCharacterSet': 'latin1'",
                "'dialect': 'csv-rfc-unix', 'consistent': false",
                "'fieldsTerminatedBy': '/|', 'linesTerminatedBy': '=~', 'fieldsEscapedBy': '^', 'defaultCharacterSet': 'binary'"
            })
    void everyDialectReadsBackUnchanged(String options) {
        String schema = dumped("values.sql", options);
        run().load(dump, target, "'maxBytesPerTransaction': 4096");
        assertSame(schema);
    }

    @ParameterizedTest
    @EnumSource
    void chunksCoverEachRowOnceUnderAnyKey(Vendor vendor) {
        TestingServer from = Run.source(vendor);
        TestingServer to = Run.target(vendor);
        String schema = Run.schema(from, "keys.sql");

        run().dump(from, Run.only(schema), dump, "'bytesPerChunk': '128k', 'checksum': true");
        for (String table : from.column("SHOW TABLES FROM " + schema)) {
            assertThat(files())
                    .as(table)
                    .anyMatch(name -> name.startsWith(schema + "@" + table + "@") && name.endsWith("@2.tsv.zst"));
        }
        run().load(dump, to, "'checksum': true");
        assertSame(from, schema, to, schema);

        run().copy(from, Run.only(schema), to, "'bytesPerChunk': '128k', 'schema': 'copy_of_" + schema + "'");
        assertSame(from, schema, to, "copy_of_" + schema);
    }

    @Test
    void aSchemaLoadsUnderAnotherNameAndLeavesTheOldOneAlone() {
        String schema = Run.schema(source, "values.sql", "mariadb.sql");
        source.execute("CREATE TRIGGER %1$s.named AFTER DELETE ON %1$s.hen FOR EACH ROW DELETE FROM %1$s.nothing"
                .formatted(schema));
        Map<String, String> before = SchemaImage.of(source, schema);
        run().dump(source, Run.only(schema), dump, "");

        Run load = run();
        load.load(dump, source, "'schema': 'beside." + schema + "'");

        assertSame(source, schema, source, "beside." + schema);
        assertThat(load.warnings).singleElement().asString().contains("trigger", "`named`", "goes on using it");
        source.execute("INSERT INTO `beside." + schema + "`.tickets () VALUES ()");
        assertThat(SchemaImage.of(source, schema)).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource
    void membersThatTheCollationTakesForEqualStayApart(Vendor vendor) {
        String schema = Run.schema(Run.source(vendor), """
                SET sql_mode = '';
                CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a', 'A', '1'), s SET('e', 'é', 'x'), apart ENUM('é', 'ö'));
                INSERT INTO t VALUES (1, 1, 1, 1), (2, 2, 2, 2), (3, 3, 7, 1), (4, 'neither', 0, 2), (5, NULL, NULL, NULL)""");

        run().copy(Run.source(vendor), Run.only(schema), Run.target(vendor), "");

        assertThat(Run.target(vendor)
                        .column("SELECT CONCAT_WS(' ', e + 0, s + 0, apart) FROM " + schema + ".t ORDER BY id"))
                .containsExactly("1 1 é", "2 2 ö", "3 7 é", "0 0 ö", "");
    }

    @Test
    void anEventThatNamesTheOldSchemaDoesNotRunTwice() {
        String schema = Run.schema(
                source, "CREATE TABLE t (a INT); CREATE EVENT own ON SCHEDULE AT '2035-01-01' DO DELETE FROM t");
        source.execute("CREATE EVENT %1$s.named ON SCHEDULE AT '2035-01-01' DO DELETE FROM %1$s.t".formatted(schema));

        Run copy = run();
        copy.copy(source, Run.only(schema), target, "'schema': 'other_" + schema + "'");

        assertThat(target.column(
                        "SELECT CONCAT(EVENT_NAME, ' ', STATUS) FROM information_schema.EVENTS WHERE EVENT_SCHEMA = 'other_"
                                + schema + "'"))
                .containsExactlyInAnyOrder("own ENABLED", "named DISABLED");
        assertThat(copy.warnings).singleElement().asString().contains("`named`", "arrives disabled");
    }

    /** A table that the load creates gets its rows in batches, and one that was there by LOAD DATA. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyValueArrivesInBatchesAndByLoadData(boolean batches) {
        String schema = Run.schema(source, "values.sql");
        source.execute("""
                CREATE TABLE %1$s.noise (id INT AUTO_INCREMENT PRIMARY KEY, b BLOB, t TEXT, l TEXT CHARSET latin1, e ENUM('x', '1'))
                SELECT seq id, IF(seq %% 7, REPEAT(UNHEX(MD5(seq)), seq %% 40), NULL) b,
                  CONVERT(REPEAT(CHAR(seq %% 128, 92, CRC32(seq) %% 128), seq %% 100) USING utf8mb4) t,
                  CONVERT(UNHEX(MD5(-seq)) USING latin1) l, ELT(1 + seq %% 2, 'x', '1') e FROM %1$s.seq_1_to_4000""".formatted(schema));
        source.execute("UPDATE IGNORE " + schema + ".noise SET e = 'neither' WHERE id = 3500");
        run().dump(source, Run.only(schema), dump, "");
        String counter =
                "SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'COM_INSERT'";

        if (!batches) {
            run().load(dump, target, "'loadData': false, 'deferTableIndexes': 'off'");
        }
        String inserts = target.value(counter);
        run().load(dump, target, "");

        assertThat(!target.value(counter).equals(inserts)).isEqualTo(batches);
        assertSame(schema);
    }

    /** A table with doubles is read in the binary protocol, unless the server prepares no statement. */
    @ParameterizedTest
    @EnumSource
    void doublesAndTimesHaveTheServersOwnTextAndComeBack(Vendor vendor) throws IOException {
        TestingServer from = Run.source(vendor);
        Random random = new Random(11);
        String rows = IntStream.range(0, 3000)
                .mapToObj(id -> {
                    double value = switch (id % 3) {
                        case 0 -> Math.scalb(random.nextDouble() - 0.5, random.nextInt(-1000, 1024));
                        case 1 -> random.nextDouble() * Math.pow(10, random.nextInt(-18, 19));
                        default -> Double.parseDouble(random.nextInt(-99, 99) + "e" + random.nextInt(-20, 24));
                    };
                    String time = "'%04d-%02d-%02d %02d:59:%02d.%06d'"
                            .formatted(
                                    random.nextInt(10_000),
                                    id % 13,
                                    id % 32,
                                    id % 24,
                                    id % 60,
                                    random.nextInt(1_000_000));
                    return "(%d, %s, %s, %s, %s, %4$s, %4$s, FROM_UNIXTIME(%d.25))"
                            .formatted(
                                    id,
                                    id % 50 == 0 ? "NULL" : "CAST('" + value + "' AS DOUBLE)",
                                    random.nextFloat(),
                                    id % 70 == 0 ? "0" : time,
                                    "NULL",
                                    1 + random.nextInt(Integer.MAX_VALUE - 1));
                })
                .collect(Collectors.joining(","));
        String schema = Run.schema(from, """
                SET sql_mode = 'ALLOW_INVALID_DATES';
                CREATE TABLE t (id INT(6) ZEROFILL PRIMARY KEY, d DOUBLE, f FLOAT, t6 DATETIME(6), y YEAR, t2 DATETIME(2), t0 DATETIME,
                  stamp TIMESTAMP(3) NULL, fixed DOUBLE(9, 3) DEFAULT 1.5, padded DOUBLE ZEROFILL DEFAULT 2.5);
                INSERT INTO t (id, d, f, t6, y, t2, t0, stamp) VALUES %s, (9999, -0e0, -1e-60, 0, 0, 0, 0, 0)""".formatted(rows));
        Path asText = folder.resolve("text");

        from.execute("SET GLOBAL log_output = 'TABLE', GLOBAL general_log = ON");
        run().dump(from, Run.only(schema), dump, "'compression': 'none'");
        from.execute("SET GLOBAL general_log = OFF");
        assertThat(from.column("SELECT argument FROM mysql.general_log WHERE command_type = 'Execute'"))
                .anyMatch(sql -> sql.contains(schema));
        from.execute("SET GLOBAL max_prepared_stmt_count = 0");
        try {
            run().dump(from, Run.only(schema), asText, "'compression': 'none'");
        } finally {
            from.execute("SET GLOBAL max_prepared_stmt_count = DEFAULT");
        }
        run().load(dump, Run.target(vendor), "");

        String name = schema + "@t@@0.tsv";
        assertThat(dump.resolve(name)).hasSameTextualContentAs(asText.resolve(name));
        assertSame(from, schema, Run.target(vendor), schema);
    }

    @ParameterizedTest
    @EnumSource
    void programsWrittenInLatin1KeepTheirText(Vendor vendor) {
        TestingServer source = Run.source(vendor);
        TestingServer target = Run.target(vendor);
        String schema = Run.schema(source);
        MariaDbClient.run(
                source,
                ("USE " + schema
                                + "; SET NAMES latin1; CREATE FUNCTION café() RETURNS TEXT DETERMINISTIC RETURN 'crème';"
                                + "CREATE TABLE t (a TEXT); CREATE VIEW vé AS SELECT 'é' AS à FROM t; CREATE TRIGGER té BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 'ü';"
                                + "CREATE EVENT évé ON SCHEDULE AT '2035-01-01' DO SELECT 'ö';")
                        .getBytes(ISO_8859_1));
        run().copy(source, Run.only(schema), target, "");
        assertSame(source, schema, target, schema);
        assertThat(target.value("SELECT " + schema + ".café()")).isEqualTo("crème");
    }

    @Test
    void aRowLargerThanAPacketPassesInPieces() {
        String schema = Run.schema(target, """
                CREATE TABLE wide (id INT PRIMARY KEY, b LONGBLOB, t LONGTEXT, d DOUBLE DEFAULT 0.1);
                INSERT INTO wide (id, b, t) VALUES (1, REPEAT(x'00FF0A5C', 5000000), REPEAT('é\\\\', 1000000)), (2, REPEAT('x', 16777215 - 7), NULL), (3, '', '')""");
        run().dump(target, Run.only(schema), dump, "'checksum': true");
        run().load(dump, target, "'checksum': true, 'schema': 'wide_" + schema + "'");
        assertSame(target, schema, target, "wide_" + schema);
        run().load(dump, source, "'checksum': true, 'schema': 'narrow_" + schema + "'");

        // In any other dialect the server decodes the value, and this one's packets are smaller.
        Path csv = folder.resolve("csv");
        run().dump(target, Run.only(schema), csv, "'dialect': 'csv'");
        assertThatThrownBy(() -> run().load(csv, source, "")).hasMessageContaining("Raise max_allowed_packet");
    }

    @Test
    void aSourceThatTakesWritesIsReadAtOnePointInTime() throws Exception {
        String schema = Run.schema(source, """
                CREATE TABLE a (id INT PRIMARY KEY, amount INT, pad TEXT); CREATE TABLE b LIKE a;
                INSERT INTO a SELECT seq, 100, REPEAT('x', 200) FROM seq_1_to_3000; INSERT INTO b SELECT * FROM a; ANALYZE TABLE a, b""");
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger moves = new AtomicInteger();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Future<?> writer = threads.submit(() -> {
                Random random = new Random(7);
                try (Connection connection = source.connect();
                        Statement statement = connection.createStatement()) {
                    connection.setAutoCommit(false);
                    while (!stop.get()) {
                        statement.execute("UPDATE %s.a SET amount = amount - 1 WHERE id = %d"
                                .formatted(schema, 1 + random.nextInt(3000)));
                        statement.execute("UPDATE %s.b SET amount = amount + 1 WHERE id = %d"
                                .formatted(schema, 1 + random.nextInt(3000)));
                        connection.commit();
                        moves.incrementAndGet();
                    }
                }
                return null;
            });
            AtomicInteger movesAtStart = new AtomicInteger();
            try {
                await().until(() -> moves.get() > 0);
                run().at("Dumping data", stage -> movesAtStart.set(moves.get()))
                        .dump(source, Run.only(schema), dump, "'bytesPerChunk': '128k', 'maxRate': '500k'");
                assertThat(moves.get()).isGreaterThan(movesAtStart.get() + 10);
                run().copy(
                                source,
                                Run.only(schema),
                                target,
                                "'bytesPerChunk': '128k', 'maxRate': '500k', 'schema': 'live_" + schema + "'");
            } finally {
                stop.set(true);
            }
            writer.get();
        }
        run().load(dump, target, "");
        for (String copy : List.of(schema, "live_" + schema)) {
            assertThat(target.value("SELECT (SELECT SUM(amount) FROM %1$s.a) + (SELECT SUM(amount) FROM %1$s.b)"
                            .formatted(copy)))
                    .isEqualTo("600000");
        }
    }

    @Test
    void sakilaSurvivesADumpALoadAndACopy() throws IOException {
        Path sakila = TestPrograms.sampleData("sakila");
        MariaDbClient.run(
                source,
                Files.readString(sakila.resolve("sakila-schema.sql"))
                        + Files.readString(sakila.resolve("sakila-data.sql")));
        run().dump(source, Run.only("sakila"), dump, "");
        run().load(dump, target, "");
        assertSame("sakila");
        target.execute("DROP DATABASE sakila");
        run().copy(source, Run.only("sakila"), target, "'checksum': true");
        assertSame("sakila");
        assertThat(target.value("SELECT COUNT(*) FROM sakila.rental")).isEqualTo("16044");
    }

    @ParameterizedTest
    @EnumSource
    void aDumpMadeByMySqlShellLoads(Vendor vendor) {
        Path shellDump = TestPrograms.sampleData("shell-dumps/instance-8.0.21");
        TestingServer to = Run.target(vendor);
        if (vendor == Vendor.MARIADB) {
            assertThatThrownBy(() -> run().load(shellDump, to, "'progressFile': ''"))
                    .hasMessageContaining("MySQL 5.7")
                    .hasMessageContaining("ignoreVersion");
        }
        run().load(shellDump, to, "'progressFile': '', 'ignoreVersion': " + (vendor == Vendor.MARIADB));

        Map<String, String> counts = new TreeMap<>();
        for (String schema : List.of(
                "world",
                "xtest",
                "mysqldump_test_db",
                "all_features",
                "crazy_names_db",
                "mysqlaas_compat",
                "all_features2",
                "test")) {
            List<String> tables = to.column("SHOW FULL TABLES FROM " + schema + " WHERE Table_type = 'BASE TABLE'");
            long rows = tables.stream()
                    .mapToLong(table -> Long.parseLong(to.value("SELECT COUNT(*) FROM " + Names.quote(schema, table))))
                    .sum();
            counts.put(
                    schema,
                    tables.size() + "/"
                            + to.column("SHOW FULL TABLES FROM " + schema + " WHERE Table_type = 'VIEW'")
                                    .size() + "/" + rows);
        }
        assertThat(counts)
                .isEqualTo(Map.of(
                        "world",
                        "3/0/5302",
                        "xtest",
                        "24/0/98",
                        "mysqldump_test_db",
                        "6/4/20",
                        "all_features",
                        "9/2/17",
                        "crazy_names_db",
                        "7/4/16",
                        "mysqlaas_compat",
                        "9/2/0",
                        "all_features2",
                        "2/2/0",
                        "test",
                        "2/0/0"));
    }
}
