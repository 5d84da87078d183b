package dev.rookery.transfer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestingServer;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A transfer that stops and is started again ends as an unbroken one would. */
class ResumeTest extends TransferTest {
    private static final String SMALL_CHUNKS = "'bytesPerChunk': '128k'";
    private static final String SLOW = SMALL_CHUNKS + ", 'maxRate': '1M'";
    private static final String MIXED = """
            CREATE TABLE keyed (id INT AUTO_INCREMENT PRIMARY KEY, code INT UNIQUE, pad TEXT) AUTO_INCREMENT = 90000;
            INSERT INTO keyed SELECT seq, seq, REPEAT(MD5(seq), 6) FROM seq_1_to_6000;
            CREATE TABLE keyless (a INT AUTO_INCREMENT, pad TEXT, KEY (a)) AUTO_INCREMENT = 777;
            INSERT INTO keyless SELECT 1 + seq % 9, REPEAT('same', 50) FROM seq_1_to_6000;
            CREATE TABLE versioned (id INT PRIMARY KEY, pad TEXT) WITH SYSTEM VERSIONING;
            INSERT INTO versioned SELECT id, pad FROM keyed WHERE id < 2000; UPDATE versioned SET pad = 'new' WHERE id % 5 = 0;
            CREATE TABLE plain (id INT PRIMARY KEY, pad TEXT) ENGINE = MyISAM SELECT id, pad FROM keyed WHERE id < 2000;
            CREATE TRIGGER stamp BEFORE INSERT ON keyed FOR EACH ROW SET NEW.pad = 'fired';
            CREATE VIEW v AS SELECT id FROM keyed;
            ANALYZE TABLE keyed, keyless, versioned, plain""";

    @ParameterizedTest
    @CsvSource({"0.1, true", "0.5, false", "0.6, true", "0.8, false"})
    void aLoadThatIsCancelledOrCutOffResumes(double share, boolean cancel) {
        String schema = Run.schema(source, MIXED);
        Totals dumped = run().dump(source, Run.only(schema), dump, SMALL_CHUNKS);
        String options = "'maxBytesPerTransaction': 20000, 'deferTableIndexes': 'all'";
        Run first = run();
        AtomicReference<Stage> loading = new AtomicReference<>();
        AtomicBoolean stopped = new AtomicBoolean();
        first.at("Loading data", loading::set);
        // The stop comes from a loading thread, so the load cannot outrun it.
        Storage real = new FolderStorage(dump);
        Storage watched = (Storage) java.lang.reflect.Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    Stage stage = loading.get();
                    if (method.getName().equals("open")
                            && stage != null
                            && stage.current() >= stage.total() * share
                            && !stopped.getAndSet(true)) {
                        (cancel ? (Runnable) first::cancel : (Runnable) () -> killSessions(target)).run();
                    }
                    return method.invoke(real, arguments);
                });
        assertThatThrownBy(() -> first.load(watched, Run.endpoint(target, TestingServer.USER, false), options))
                .hasMessageContaining(cancel ? "cancelled" : "was lost");

        assertThat(run().load(dump, target, options)).isEqualTo(dumped);
        assertSame(schema);
    }

    @Test
    void aResumedLoadChecksTheValuesForATableThatWasNarrowedMeanwhile() {
        String schema =
                Run.schema(source, "CREATE TABLE t (a DATETIME(6)); INSERT INTO t VALUES ('2020-01-01 00:00:00.5')");
        run().dump(source, Run.only(schema), dump, "");
        run().load(dump, target, "'loadData': false");

        target.execute("ALTER TABLE " + schema + ".t MODIFY a DATETIME");
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("would change data");

        target.execute("ALTER TABLE " + schema + ".t MODIFY a DATETIME(6)");
        run().load(dump, target, "");
        assertSame(schema);
    }

    @Test
    void aKilledReaderFailsTheDumpAndTheNextAttemptKeepsWhatIsStillRight() {
        String schema = Run.schema(source, MIXED);
        Run run = run().during("Dumping data", 0.7, () -> killSessions(source));
        assertThatThrownBy(() -> run.dump(source, Run.only(schema), dump, SLOW)).hasMessageContaining("was lost");
        assertThat(files()).doesNotContain(FileNames.DONE);

        source.execute(
                "UPDATE " + schema + ".keyed SET pad = 'changed' WHERE id = 1",
                "ALTER TABLE " + schema + ".plain ADD COLUMN extra INT DEFAULT 3");
        run.dump(source, Run.only(schema), dump, SMALL_CHUNKS);

        assertThat(run.notes)
                .anyMatch(note ->
                        note.matches("Resumed with a new snapshot: [1-9]\\d* finished chunks are kept, and 1 whose.*"));
        assertThat(files()).noneMatch(name -> name.endsWith(FolderStorage.DRAFT_SUFFIX));
        run().load(dump, target, "");
        assertSame(schema);
    }

    @Test
    void anAttemptAfterTheLastFileFindsTheDumpDone() throws IOException {
        String schema = Run.schema(source, "CREATE TABLE t (id INT PRIMARY KEY) SELECT seq id FROM seq_1_to_9");
        Run task = run();
        task.dump(source, Run.only(schema), dump, "");
        try (Stream<Path> files = Files.walk(folder)) {
            Files.delete(files.filter(file -> file.endsWith("journal.jsonl"))
                    .findFirst()
                    .orElseThrow());
        }

        assertThat(task.dump(source, Run.only(schema), dump, "").rows()).isEqualTo(9);
        assertThatThrownBy(() -> run().dump(source, Run.only(schema), dump, "")).hasMessageContaining("is not empty");
    }

    @Test
    void aCopyTakesBackWhatChangedSinceItsLastAttempt() {
        String schema = Run.schema(
                source,
                MIXED + "; CREATE TABLE doomed (a INT); CREATE TABLE reshaped (a INT); CREATE SEQUENCE s NOCACHE");
        target.execute("CREATE DATABASE " + schema, "CREATE TABLE " + schema + ".bystander SELECT 1 AS a");
        Run run = run();
        run.during("Loading data", 0.6, run::cancel);
        assertThatThrownBy(() -> run.copy(source, Run.only(schema), target, SLOW))
                .hasMessageContaining("cancelled");

        MariaDbClient.run(source, "USE " + schema + """
                ; UPDATE keyed SET code = NULL WHERE id = 1; UPDATE keyed SET code = 1 WHERE id = 900; DELETE FROM keyed WHERE id = 2;
                INSERT INTO keyed (code) VALUES (-1); DELETE FROM keyless LIMIT 1; DELETE FROM versioned WHERE id = 3;
                DROP TABLE doomed; ALTER TABLE reshaped ADD b INT; CREATE OR REPLACE VIEW v AS SELECT code FROM keyed; DO NEXTVAL(s)""");
        run.copy(source, Run.only(schema), target, SMALL_CHUNKS);

        assertThat(run.notes).anyMatch(note -> note.matches("SRC: Resumed with a new snapshot: [1-9].*"));
        assertThat(run.notes.getLast()).startsWith("SRC: The source was read at");
        target.execute("DROP TABLE " + schema + ".bystander");
        assertSame(schema);
    }

    @Test
    void rowsThatWereThereBeforeAreNeverEmptied() {
        String schema = Run.schema(source, MIXED);
        target.execute(
                "CREATE DATABASE " + schema,
                "CREATE TABLE " + schema + ".keyless SELECT 0 AS a, REPEAT('mine', 99) AS pad");
        Selection keyless = new Selection.Tables(schema, List.of("keyless"));
        Run copy = run();
        copy.during("Loading data", 0.3, copy::cancel);
        assertThatThrownBy(() -> copy.copy(source, keyless, target, SLOW + ", 'dataOnly': true"))
                .hasMessageContaining("cancelled");
        assertThatThrownBy(() -> copy.copy(source, keyless, target, "'dataOnly': true"))
                .hasMessageContaining("`keyless`, which already had rows");

        run().dump(source, keyless, dump, SMALL_CHUNKS + ", 'dataOnly': true");
        target.execute("DELETE FROM " + schema + ".keyless WHERE a > 0");
        target.execute("ALTER TABLE " + schema + ".keyless ADD UNIQUE (a), MODIFY a INT NULL");
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("would change");
        assertThatThrownBy(() -> run().load(dump, target, "")).hasMessageContaining("had rows of its own");
        assertThat(target.value("SELECT COUNT(*) FROM " + schema + ".keyless WHERE pad LIKE 'mine%'"))
                .isEqualTo("1");
    }

    @Test
    void definitionsRowsAndIndexesCanComeInSeparateRuns() {
        String schema = dumped(MIXED, "");
        run().load(dump, target, "'loadData': false, 'deferTableIndexes': 'all', 'loadIndexes': false");
        run().load(dump, target, "'loadDdl': false, 'loadIndexes': false");
        assertThat(SchemaImage.ofRows(target, schema)).isEqualTo(SchemaImage.ofRows(source, schema));
        assertThat(target.column("SHOW INDEX FROM " + schema + ".keyed")).hasSize(1);
        run().load(dump, target, "'loadData': false");
        assertSame(schema);
    }

    @Test
    void aLoadWaitsForADumpThatIsBeingWritten() {
        String schema = Run.schema(source, MIXED);
        CompletableFuture<Totals> loading = CompletableFuture.supplyAsync(
                () -> run().load(dump, target, "'waitDumpTimeout': 60"), task -> new Thread(task).start());
        assertThat(run().dump(source, Run.only(schema), dump, SLOW)).isEqualTo(loading.join());
        assertSame(schema);
    }

    private static void killSessions(TestingServer server) {
        for (String id : server.column(
                "SELECT ID FROM information_schema.PROCESSLIST WHERE USER = 'tester' AND ID <> CONNECTION_ID()")) {
            server.execute("BEGIN NOT ATOMIC DECLARE CONTINUE HANDLER FOR 1094 DO 0; KILL " + id + "; END");
        }
    }
}
