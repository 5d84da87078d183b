package dev.rookery.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.contracts.RookeryException;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What cannot be done in full fails with its cause. */
class FailureTest extends TransferTest {
    private static final String CHUNKED =
            "CREATE TABLE t (id INT PRIMARY KEY, pad VARCHAR(200)); INSERT INTO t SELECT seq, REPEAT(MD5(seq), 5) FROM seq_1_to_3000; ANALYZE TABLE t";

    @ParameterizedTest
    @CsvSource({"zstd, .zst, 0.5", "zstd, .zst, 0", "gzip, .gz, 0.99", "none, '', 0.5"})
    void aTruncatedChunkFailsAndLoadsOnceRestored(String compression, String suffix, double share) throws IOException {
        String schema = dumped(CHUNKED, "'bytesPerChunk': '128k', 'compression': '" + compression + "'");
        Path chunk = dump.resolve(schema + "@t@1.tsv" + suffix);
        byte[] whole = Files.readAllBytes(chunk);
        Files.write(chunk, Arrays.copyOf(whole, (int) (whole.length * share)));

        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining(chunk + " is damaged");

        assertThat(target.column("SHOW DATABASES")).doesNotContain(schema);

        // A Shell's dump does not state the files' sizes, so there it shows while the file is read.
        Path done = dump.resolve(FileNames.DONE);
        Files.writeString(done, Files.readString(done).replace("chunkFileStoredBytes", "other"));
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining(chunk + " is damaged");

        Files.write(chunk, whole);
        run().load(dump, target, "");
        assertSame(schema);
    }

    @ParameterizedTest
    @ValueSource(strings = {"S@t@1.tsv.zst", "S@t.json", "S@t.sql", "S.json", "S.sql", "@.done.json", "@.json"})
    void aMissingFileFailsBeforeAnythingChanges(String name) throws IOException {
        String schema = dumped(CHUNKED, "'bytesPerChunk': '128k'");
        Files.delete(dump.resolve(name.replace("S", schema)));

        assertThatThrownBy(() -> run().load(dump, target, ""))
                .isInstanceOf(RookeryException.class)
                .hasMessageContaining(name.replace("S", schema));
        assertThat(target.column("SHOW DATABASES")).doesNotContain(schema);
    }

    @Test
    void aDumpCannotLeadOutOfItsFolder() throws IOException {
        String schema = dumped("CREATE TABLE t (a TEXT)", "");
        Path script = dump.resolve(schema + "@t.sql");
        Files.createSymbolicLink(script, Files.move(script, folder.resolve("outside.sql")));
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("it is a link");

        Path metadata = dump.resolve(schema + ".json");
        Files.writeString(metadata, Files.readString(metadata).replace(schema + "@t", "../outside"));
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("path separator");
    }

    @Test
    void aFullDiskFailsTheDumpAndLeavesItIncomplete() throws IOException {
        FileOutputStream fullDisk = new FileOutputStream("/dev/full");
        String schema = Run.schema(source, CHUNKED);
        Storage real = new FolderStorage(dump);
        Storage full = (Storage) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Storage.class},
                (proxy, method, arguments) -> method.getName().equals("draft")
                                && arguments[0].toString().endsWith("@2.tsv.zst")
                        ? fullDisk
                        : method.invoke(real, arguments));

        assertThatThrownBy(() -> run().dump(source, Run.only(schema), full, "'bytesPerChunk': '128k'"))
                .hasMessageContaining("No space left on device");
        assertThat(fullDisk.getFD().valid()).as("the file is still open").isFalse();
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("is incomplete");
        assertThatThrownBy(() -> run().dump(source, Run.only(schema), dump, "")).hasMessageContaining("is not empty");
    }

    @Test
    void aTargetThatIsFullFailsTheLoad() {
        String schema = dumped(CHUNKED.replace("(200))", "(200)) ENGINE = MEMORY"), "");
        assertThatThrownBy(() -> run().load(dump, target, "'sessionInitSql': ['SET max_heap_table_size = 16384']"))
                .hasMessageContaining("is full")
                .hasMessageContaining("Make room");
        assertThat(target.column("SHOW TABLES FROM " + schema)).containsExactly("t");
    }

    @Test
    void everyClashIsListedAndNothingChanges() {
        String objects =
                "CREATE TABLE t (a INT PRIMARY KEY, b INT); CREATE VIEW v AS SELECT 1; CREATE FUNCTION f() RETURNS INT RETURN 1; CREATE TRIGGER g BEFORE DELETE ON t FOR EACH ROW DO 1;";
        String schema = dumped(objects + "CREATE TABLE fresh (a INT); INSERT INTO t VALUES (1, 1), (2, 2)", "");
        MariaDbClient.run(
                target,
                "CREATE DATABASE %1$s; USE %1$s; %2$s INSERT INTO t VALUES (2, 9), (3, 9)"
                        .formatted(
                                schema,
                                objects.replace("VIEW v AS SELECT 1", "TABLE v (x INT)")
                                        .replace("RETURN 1", "RETURN 9")));
        Map<String, String> before = SchemaImage.of(target, schema);

        assertThatThrownBy(() -> run().load(dump, target, ""))
                .hasMessageContainingAll("`t`", "`v`", "`f`", "`g`", "dropExistingObjects");
        run().load(dump, target, "'dropExistingObjects': true, 'dryRun': true");
        assertThat(SchemaImage.of(target, schema)).isEqualTo(before);

        run().load(dump, target, "'ignoreExistingObjects': true");
        assertThat(target.value("SELECT GROUP_CONCAT(b ORDER BY a) FROM " + schema + ".t"))
                .isEqualTo("1,2,9");
        assertThat(target.value("SELECT " + schema + ".f()")).isEqualTo("9");

        run().load(dump, target, "'dropExistingObjects': true");
        assertSame(schema);
    }

    @Test
    void aValueThatTheTargetWouldChangeFailsTheLoad() {
        String schema = dumped(
                "CREATE TABLE t (a DECIMAL(5,2), e ENUM('x', 'y')); INSERT INTO t VALUES (1.25, 'y')",
                "'dataOnly': true");
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("has no table");
        target.execute("CREATE DATABASE " + schema);
        for (String columns : List.of("a DECIMAL(5,1), e ENUM('x', 'y')", "a DECIMAL(5,2), e ENUM('x')")) {
            target.execute("CREATE OR REPLACE TABLE " + schema + ".t (" + columns + ")");
            assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("Data truncated for column");
            assertThat(target.value("SELECT COUNT(*) FROM " + schema + ".t")).isEqualTo("0");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DATETIME(6)   | DATETIME     | '2020-01-01 00:00:01' | '2020-01-01 00:00:00.5'
            TIME(3)       | TIME(1)      | '10:00:00.5'          | '10:00:00.55'
            DOUBLE        | FLOAT        | 0.3                   | 0.30000000000000004
            DOUBLE        | FLOAT        | 16777216              | 1e-50
            DOUBLE        | DOUBLE(9, 2) | 0.25                  | 0.125
            BIGINT        | DOUBLE       | 9007199254740992      | 9007199254740993
            DECIMAL(5, 1) | INT          | 2.0                   | 1.5
            VARCHAR(9)    | ENUM('a')    | 'a'                   | '1'
            """)
    void aNarrowerColumnTakesOnlyWhatItKeepsWhole(String wide, String narrow, String fits, String rounded) {
        String schema =
                Run.schema(source, "CREATE TABLE t (a %s); INSERT INTO t VALUES (%s), (NULL)".formatted(wide, fits));
        target.execute("CREATE DATABASE " + schema, "CREATE TABLE %s.t (a %s)".formatted(schema, narrow));
        run().copy(source, Run.only(schema), target, "'dataOnly': true");

        source.execute("INSERT INTO %s.t VALUES (%s)".formatted(schema, rounded));
        assertThatThrownBy(() -> run().copy(source, Run.only(schema), target, "'dataOnly': true"))
                .hasMessageContaining("would change data: in the column `a`");
        assertThat(target.value("SELECT COUNT(*) FROM " + schema + ".t")).isEqualTo("2");
    }

    @ParameterizedTest
    @CsvSource({
        "'21,2x1', column 'a'",
        "'20,211', Duplicate",
        "'21;211', doesn't contain data",
        "'21,,11', Incorrect integer"
    })
    void aDamagedRowAmongGoodOnesLoadsNothing(String row, String cause) throws IOException {
        String schema = dumped(
                "CREATE TABLE t (id INT PRIMARY KEY, a INT) SELECT seq id, seq * 10 + 1 a FROM seq_1_to_40",
                "'compression': 'none'");
        Path data = dump.resolve(schema + "@t@@0.tsv");
        Files.writeString(data, Files.readString(data).replace("21\t211", row.replace(',', '\t')));

        assertThatThrownBy(() -> run().load(dump, target, ""))
                .hasMessageContaining("would change or skip data")
                .hasMessageContaining(cause);
        assertThat(target.value("SELECT COUNT(*) FROM " + schema + ".t")).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource({
        "2020-01-21, 2020-13-21",
        "2020-01-21, 2020-01-32",
        "2020-01-21 10, 2020-01-21 24",
        "2020-01-21 10:30, 2020-01-21 10:60",
        "2020-01-21, 2020-01-2x",
        "2021-01-21, 1901-01-21",
        "121.5, 01e39",
        "121.5, 1e999",
        "121.5, 1.5-1",
        "121.5, -21.5"
    })
    void anImpossibleTimeOrNumberLoadsNothing(String good, String bad) throws IOException {
        String schema = dumped("""
                SET time_zone = '+00:00';
                CREATE TABLE t (at DATETIME, stamp TIMESTAMP NULL, f FLOAT UNSIGNED) SELECT '2019-12-31 10:30:00' + INTERVAL seq DAY at,
                  '2020-12-31 10:30:00' + INTERVAL seq DAY stamp, seq + 100.5 f FROM seq_1_to_30""", "'compression': 'none'");
        Path data = dump.resolve(schema + "@t@0.tsv");
        Files.writeString(data, Files.readString(data).replace(good, bad));

        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("would change or skip data");
        assertThat(target.value("SELECT COUNT(*) FROM " + schema + ".t")).isEqualTo("0");
    }

    @Test
    void aChangedRowFailsTheChecksum() throws IOException {
        String schema = dumped(
                "CREATE TABLE t (a INT NOT NULL, b CHAR(1)); INSERT INTO t VALUES (1, 'a'), (2, NULL)",
                "'checksum': true");
        assertThat(Files.readString(dump.resolve(FileNames.CHECKSUMS)))
                .contains("BB6D31708B34307C5A27CFF1FDD9D9AF99BB04BB006ACA8CE4629EE9FBD0DBD9");
        run().load(dump, target, "");
        String onlyVerify = "'checksum': true, 'loadDdl': false, 'loadData': false";
        run().load(dump, target, onlyVerify);

        target.execute("UPDATE " + schema + ".t SET b = '' WHERE a = 2");
        assertThatThrownBy(() -> run().load(dump, target, onlyVerify))
                .hasMessageContaining("The checksum differs in `" + schema + "`.`t`");
    }

    @Test
    void aStaleProgressFileIsNotBelieved() throws IOException {
        String schema = dumped(CHUNKED, "");
        run().load(dump, target, "");
        Run again = run();
        assertThat(again.load(dump, target, "")).isEqualTo(Totals.NONE);
        assertThat(again.warnings).singleElement().asString().contains("already loaded");

        target.execute("DELETE FROM " + schema + ".t WHERE id = 7");
        assertThatThrownBy(() -> run().load(dump, target, ""))
                .hasMessageContainingAll("3000 rows", "has 2999", "resetProgress");
        target.execute("DROP DATABASE " + schema);
        assertThatThrownBy(() -> run().load(dump, target, ""))
                .hasMessageContainingAll("the target has none", "resetProgress");
        run().load(dump, target, "'resetProgress': true");
        assertSame(schema);

        Path progress = dump.resolve("load-progress.1.json");
        Files.writeString(progress, Files.readString(progress).replace("\"uuid\":\"1\"", "\"uuid\":\"2\""));
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("another server");
        Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
        assertThatThrownBy(() -> run().load(dump, target, "'resetProgress': true, 'progressFile': '" + notes + "'"))
                .hasMessageContaining("not a progress file");
        assertThat(notes).hasContent("mine");
    }

    @Test
    void oneServersProgressIsNotTakenForAnothers() {
        String schema = dumped("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)", "");
        run().load(dump, target, "'loadData': false");

        // The source has the same server_id, and a table of its own by that name.
        assertThatThrownBy(() -> run().load(dump, source, "")).hasMessageContaining("already has");

        run().load(dump, target, "");
        assertSame(schema);
    }

    @Test
    void aRemadeTableOrServerKeepsItsOwnRowsUntilDropsAreAskedFor() throws IOException {
        String schema =
                dumped("CREATE TABLE t (a INT) SELECT 1 a; CREATE VIEW v AS SELECT a FROM t", "'compression': 'none'");
        Path data = dump.resolve(schema + "@t@@0.tsv");
        Files.writeString(data, "x\n");
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("would change");
        Files.writeString(data, "1\n");

        target.execute("CREATE OR REPLACE TABLE " + schema + ".t SELECT 7 a");
        Path progress = dump.resolve("load-progress.1.json");
        Files.writeString(progress, Files.readString(progress).replaceAll("\"timestamp\":\\d+", "\"timestamp\":1"));
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("is older than the table");

        // What a new data folder changes, at a fraction of the time. The clock counts in seconds.
        String birth = "SELECT CREATE_TIME FROM information_schema.TABLES WHERE TABLE_NAME = 'innodb_table_stats'";
        String before = target.value(birth);
        await().until(() -> {
            target.execute("ALTER TABLE mysql.innodb_table_stats FORCE");
            return !target.value(birth).equals(before);
        });

        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("before it was rebuilt");
        assertThat(target.column("SELECT a FROM " + schema + ".t")).containsExactly("7");
        run().load(dump, target, "'dropExistingObjects': true");
        assertSame(schema);
    }

    @Test
    void dropsAfterAFailedLoadStartItOver() throws IOException {
        String schema = dumped(
                CHUNKED + "; CREATE VIEW v AS SELECT id FROM t", "'bytesPerChunk': '128k', 'compression': 'none'");
        Path chunk = dump.resolve(schema + "@t@1.tsv");
        String whole = Files.readString(chunk);
        Files.writeString(chunk, "x" + whole.substring(1));
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("would change");
        Files.writeString(chunk, whole);
        target.execute("UPDATE " + schema + ".t SET pad = 'since'", "INSERT INTO " + schema + ".t VALUES (-1, '')");

        assertThat(run().load(dump, target, "'dropExistingObjects': true").rows())
                .isEqualTo(3000);

        assertSame(schema);
    }

    @Test
    void theTargetsOwnTriggersFireOnlyOnRequest() {
        String schema = dumped("CREATE TABLE t (a INT) SELECT 1 a", "'dataOnly': true");
        target.execute(
                "CREATE DATABASE " + schema,
                "CREATE TABLE " + schema + ".t (a INT)",
                "CREATE TRIGGER %1$s.idle BEFORE UPDATE ON %1$s.t FOR EACH ROW DO 1".formatted(schema),
                "CREATE TRIGGER %1$s.stamp BEFORE INSERT ON %1$s.t FOR EACH ROW SET NEW.a = 2".formatted(schema));

        assertThatThrownBy(() -> run().load(dump, target, ""))
                .hasMessageContaining("`stamp` would fire")
                .hasMessageNotContaining("idle");
        run().load(dump, target, "'ignoreExistingObjects': true");

        assertThat(target.column("SELECT a FROM " + schema + ".t")).containsExactly("2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SET NAMES latin1", "SET sql_mode = EMPTY_STRING_IS_NULL"})
    void aSessionsSettingsChangeNoValue(String setting) {
        String schema = dumped("CREATE TABLE t (a VARCHAR(9) CHARSET latin1); INSERT INTO t VALUES (x'e9'), ('')", "");

        run().load(dump, target, "'sessionInitSql': ['" + setting + "']");

        assertThat(target.column("SELECT HEX(a) FROM " + schema + ".t")).containsExactly("E9", "");
    }

    @Test
    void rowsAloneReplaceTheTargetsOwnOnlyOnRequest() {
        String table = "CREATE TABLE t (id INT PRIMARY KEY, e INT UNIQUE)";
        String schema = dumped(table + "; INSERT INTO t VALUES (1, 20)", "'dataOnly': true");
        target.execute("CREATE DATABASE " + schema, "USE " + schema, table, "INSERT INTO t VALUES (1, 10), (2, 20)");
        String rows = "SELECT e FROM " + schema + ".t ORDER BY id";

        for (String options : List.of("", "", "'resetProgress': true")) {
            assertThatThrownBy(() -> run().load(dump, target, options)).hasMessageContaining("ignoreExistingObjects");
        }
        assertThatThrownBy(() -> run().load(dump, target, "'dropExistingObjects': true"))
                .hasMessageContaining("no definitions");
        assertThat(target.column(rows)).containsExactly("10", "20");

        run().load(dump, target, "'ignoreExistingObjects': true");
        assertThat(target.column(rows)).containsExactly("20");
    }

    @Test
    void whatAColumnStoresButDoesNotShowArrives() {
        String schema = dumped(
                "CREATE TABLE t (y YEAR(2), a CHAR(1) CHARSET ascii); INSERT IGNORE INTO t VALUES (1901, x'e9'), (2155, 'a'), ('0000', ''), (2000, NULL)",
                "");
        run().load(dump, target, "");

        String stored = "SELECT CONCAT_WS('|', YEAR(y), HEX(a)) FROM " + schema + ".t ORDER BY 1";
        assertThat(target.column(stored)).contains("1901|E9").isEqualTo(source.column(stored));
    }

    @Test
    void aViewOnASequenceDoesNotStopTheDump() {
        String schema = dumped("CREATE SEQUENCE sq START WITH 7; CREATE VIEW drawn AS SELECT NEXTVAL(sq) AS n", "");
        run().load(dump, target, "");

        assertThat(target.value("SELECT n FROM " + schema + ".drawn")).isEqualTo("7");
    }

    @Test
    void aTargetThatTakesNoRowsIsNamed() {
        String schema = dumped(CHUNKED, "");
        assertThatThrownBy(
                        () -> run().load(new FolderStorage(dump), Run.endpoint(target, TestingServer.USER, true), ""))
                .hasMessageContaining("is read-only");
        assertThatThrownBy(() -> run().copy(source, Run.only(schema), source, "'schema': 'other'"))
                .hasMessageContaining("the same server");
        target.execute("SET GLOBAL local_infile = OFF");
        try {
            assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("SET GLOBAL local_infile = ON");
            assertThatThrownBy(() -> run().copy(source, Run.only(schema), target, ""))
                    .hasMessageContaining("SET GLOBAL local_infile = ON");
        } finally {
            target.execute("SET GLOBAL local_infile = ON");
        }
        assertThat(target.column("SHOW DATABASES")).doesNotContain(schema);
    }

    @Test
    void whatIsNamedMustExist() {
        String schema = Run.schema(
                source,
                CHUNKED + "; CREATE TABLE gone (a INT); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone");
        assertThatThrownBy(() -> run().dump(source, Run.only("absent"), dump, ""))
                .hasMessageContaining("no schema `absent`");
        assertThatThrownBy(() -> run().dump(source, new Selection.Tables(schema, List.of("T")), dump, ""))
                .hasMessageContaining("`T`");
        assertThatThrownBy(
                        () -> run().dump(source, Run.only(schema), dump, "'where': {'" + schema + ".typo': 'id < 5'}"))
                .hasMessageContaining("typo");
        assertThatThrownBy(
                        () -> run().dump(source, Run.only(schema), dump, "'partitions': {'" + schema + ".t': ['p9']}"))
                .hasMessageContaining("`p9`");
        assertThatThrownBy(() -> run().dump(source, Run.only(schema), dump, "'dryRun': true"))
                .hasMessageContaining("`broken` is broken");
        assertThat(dump).doesNotExist();
        source.execute("DROP DATABASE " + schema);
    }

    @ParameterizedTest
    @EnumSource
    void anAccountWithFewPrivilegesGetsAllOrAnError(Vendor vendor) {
        TestingServer server = Run.source(vendor);
        String schema = Run.schema(server, "CREATE TABLE t (a INT); CREATE TABLE u (a INT); INSERT INTO t VALUES (1)");
        String user = "reader_" + schema;
        server.execute(
                "CREATE USER %s IDENTIFIED BY '%s'".formatted(user, TestingServer.PASSWORD),
                "GRANT SELECT ON %s.* TO %s".formatted(schema, user));
        assertThatThrownBy(() -> run().as(user).dump(server, Run.only(schema), dump, ""))
                .hasMessageContaining("RELOAD or LOCK TABLES");
        server.execute("GRANT LOCK TABLES ON %s.* TO %s".formatted(schema, user));
        assertThatThrownBy(() -> run().as(user).dump(server, Run.only(schema), dump, ""))
                .hasMessageContaining("cannot see whether `" + schema + "` has triggers");

        server.execute("GRANT TRIGGER, EVENT, EXECUTE ON %s.* TO %s".formatted(schema, user));
        Run unguarded = run().as(user);
        assertThat(unguarded.dump(server, Run.only(schema), dump, "").rows()).isEqualTo(1);
        assertThat(unguarded.warnings).singleElement().asString().contains("DDL is not blocked");

        Run disturbed =
                run().as(user).at("Writing DDL", stage -> server.execute("CREATE TABLE " + schema + ".late (a INT)"));
        assertThatThrownBy(() -> disturbed.dump(server, Run.only(schema), folder.resolve("second"), ""))
                .hasMessageContaining("Definitions changed")
                .hasMessageContaining("`late`");
    }

    @Test
    void aStatementThatOutlastsACancelIsKilled() throws SQLException {
        String schema = dumped(CHUNKED, "");
        run().load(dump, target, "'loadData': false");
        String loads = "SELECT ID FROM information_schema.PROCESSLIST WHERE INFO LIKE 'LOAD DATA%'";
        try (Connection blocker = target.connect();
                Statement statement = blocker.createStatement()) {
            statement.execute("START TRANSACTION");
            statement.execute("INSERT INTO " + schema + ".t VALUES (2000, 'in the way')");
            Run run = run();
            CompletableFuture<Totals> loading =
                    CompletableFuture.supplyAsync(() -> run.load(dump, target, ""), task -> new Thread(task).start());
            await().until(() -> !target.column(loads).isEmpty());
            run.cancel();
            assertThatThrownBy(loading::join).hasMessageContaining("cancelled");
            await().until(() -> target.column(loads).isEmpty());
        }
        run().load(dump, target, "");
        assertSame(schema);
    }

    @Test
    void aChunkThatLosesADeadlockIsLoadedAgain() throws SQLException {
        String schema = dumped(CHUNKED, "");
        run().load(dump, target, "'loadData': false");
        CompletableFuture<Totals> loading;
        try (Connection rival = target.connect();
                Statement statement = rival.createStatement()) {
            rival.setCatalog(schema);
            rival.setAutoCommit(false);
            // The server rolls back the transaction that has written less.
            statement.execute("INSERT INTO t SELECT seq, '' FROM seq_2000_to_9000");
            loading =
                    CompletableFuture.supplyAsync(() -> run().load(dump, target, ""), task -> new Thread(task).start());
            await().until(() -> !target.value(
                            "SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'INNODB_ROW_LOCK_CURRENT_WAITS'")
                    .equals("0"));
            statement.execute("INSERT INTO t VALUES (1, '')");
            rival.rollback();
        }
        assertThat(loading.join().rows()).isEqualTo(3000);
        assertSame(schema);
    }

    @Test
    void aCancelEndsTheWaitForTheReadLock() throws SQLException {
        String schema = Run.schema(source, CHUNKED);
        try (Connection blocker = source.connect();
                Statement statement = blocker.createStatement()) {
            statement.execute("LOCK TABLES " + schema + ".t WRITE");
            Run run = run();
            CompletableFuture<Totals> dumping = CompletableFuture.supplyAsync(
                    () -> run.dump(source, Run.only(schema), dump, ""), task -> new Thread(task).start());
            await().until(() -> !source.column("SELECT ID FROM information_schema.PROCESSLIST WHERE INFO LIKE 'FLUSH%'")
                    .isEmpty());
            run.cancel();
            assertThatThrownBy(dumping::join).hasMessageContaining("cancelled");
        }
        source.execute("SET lock_wait_timeout = 20", "ALTER TABLE " + schema + ".t ADD COLUMN free INT");
        assertThat(dump).doesNotExist();
    }
}
