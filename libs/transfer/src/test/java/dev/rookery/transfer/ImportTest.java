package dev.rookery.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.rookery.contracts.RookeryException;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.transfer.format.Compression;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.RowFormat;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ImportTest extends FileTest {
    private static final String SMALL_CHUNKS = "'maxBytesPerTransaction': 4096, 'threads': 3";

    @Test
    void whatAnExportWroteInAnotherFormIsNotLoadedAsItStands() {
        table("(id INT, b BLOB)");
        sql("INSERT INTO t VALUES (1, NULL), (2, ''), (3, 'hi')");
        export(run(), server, schema, "t", "t.tsv", "");
        sql("TRUNCATE t");
        assertFails(
                () -> load("t.tsv", ""), "line 3, column `b`", "import_options", "decodeColumns", "Nothing was loaded");
        load("t.tsv", "'columns': ['id', 'b'], 'decodeColumns': {'b': 'FROM_BASE64'}");
        load(file("raw.tsv", "4\tabcd\n"), "'columns': ['id', 'b']");
        load(file("raw.tsv", "5\ta b\n6\tabcd\n"), "");
        assertThat(rows("id", "b")).containsExactly("1|∅", "2|", "3|hi", "4|abcd", "5|a b", "6|abcd");

        table("(at TIMESTAMP NULL)");
        sql("INSERT INTO t VALUES ('2026-04-03 12:00')");
        export(run(), server, schema, "t", "at.tsv", "");
        assertFails(() -> load("at.tsv", ""), "line 1, column `at`", "import_options", "tzUtc");
        load("at.tsv", "'tzUtc': true");
        load("at.tsv", "'tzUtc': false");
        assertThat(rows("at")).containsExactly("2026-04-03 12:00:00", "2026-04-03 12:00:00", "2026-04-03 21:30:00");
    }

    /** The server is the judge: what it loads without a warning, an import in many chunks loads the same. */
    @Test
    void oddlyEscapedFilesAreCutWhereLoadDataCutsThem() {
        Random random = new Random(Long.getLong("rookery.seed", 11));
        List<String> pieces = List.of("a", "é", "x\"y", "\\,", "\\\n", "\\\\", "\\\"", "\\N", "NULL", " ", "|", "\r");
        List<String> enclosed = List.of("a", "\"\"", ",", "\n", "\r\n", "\"x", "\\\\", "||", "\\\"z");
        for (RowFormat format : List.of(
                RowFormat.PRESETS.get("csv"),
                new RowFormat("||,", "\"", true, "\\", "|\n"),
                new RowFormat(",", "\"", true, "\\", ","))) {
            StringBuilder text = new StringBuilder();
            for (int row = 0; row < Integer.getInteger("rookery.cases", 1500); row++) {
                text.append(row);
                for (int field = 0; field < 2; field++) {
                    boolean quoted = random.nextBoolean();
                    List<String> from = quoted ? enclosed : pieces;
                    text.append(format.fieldsTerminatedBy())
                            .append(random.ints(random.nextInt(4), 0, from.size())
                                    .mapToObj(from::get)
                                    .collect(Collectors.joining("", quoted ? "\"" : "", quoted ? "\"" : "")));
                }
                text.append(format.linesTerminatedBy());
            }
            table("(id INT PRIMARY KEY, a TEXT, b TEXT)");
            MariaDbClient.run(
                    server,
                    "LOAD DATA LOCAL INFILE '%s' INTO TABLE %s.t CHARACTER SET utf8mb4 %s"
                            .formatted(
                                    folder.resolve(file("t.txt", text.toString())), schema, format.loadDataClauses()));
            List<String> expected = rows("id", "HEX(a)", "HEX(b)");
            sql("TRUNCATE t");
            ObjectNode options = DumpJson.MAPPER.valueToTree(format);
            load(
                    run(),
                    options.put("schema", schema)
                            .put("maxBytesPerTransaction", 4096)
                            .put("threads", 2),
                    "t.txt");
            assertThat(rows("id", "HEX(a)", "HEX(b)")).hasSizeGreaterThan(1000).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBadRowIsNamedByFileLineAndColumnAndNothingIsLoaded(Vendor vendor) {
        server = Run.target(vendor);
        table(
                "(id INT PRIMARY KEY, name VARCHAR(5) UNIQUE, at DATETIME, n INT, parent INT, CONSTRAINT small CHECK (n < 9))");
        sql("CREATE TABLE p (id INT PRIMARY KEY)", "ALTER TABLE t ADD FOREIGN KEY (parent) REFERENCES p (id)");
        String good = "1\ta\\\nb\t\\N\t1\t\\N\n2\tb\t\\N\t1\t\\N\n";
        for (List<String> bad : List.of(
                List.of("x\tc\t\\N\t1\t\\N", "`id`"),
                List.of("3.5\tc\t\\N\t1\t\\N", "`id`"),
                List.of("3\ttoo long\t\\N\t1\t\\N", "`name`"),
                List.of("3\tb\t\\N\t1\t\\N", "`name`: Duplicate"),
                List.of("3\tcé\t\\N\t1\t\\N", "`name`"),
                List.of("3\tc\t03/04/26\t1\t\\N", "`at`"),
                List.of("3\tc\t\t1\t\\N", "`at`"),
                List.of("3\tc\t2026-01-01 10:00:00.5\t1\t\\N", "`at`"),
                List.of("3\tc\t\\N\t9\t\\N", "`n`"),
                List.of("3\tc\t\\N\t1\t7", "`parent`"),
                List.of("3\tc", "`at`: the row has 2 fields"),
                List.of("3\tc\t\\N\t1\t\\N\t6", "6, after `parent`"))) {
            file("t.tsv", (good + bad.getFirst() + "\n4\td\t\\N\t1\t\\N\n").getBytes(ISO_8859_1));
            assertFails(() -> load("t.tsv", ""), "t.tsv, line 4, column " + bad.getLast(), "Nothing was loaded");
            assertThat(count()).isZero();
        }
        file("t.tsv", "1\tzz\n");
        assertFails(
                () -> load("t.tsv", "'columns': ['id', 'name'], 'decodeColumns': {'name': 'UNHEX'}"),
                "line 1, column `name`");
        assertFails(
                () -> load("t.tsv", "'columns': ['id', 'name'], 'decodeColumns': {'name': 'FROM_BASE64'}"),
                "line 1, column `name`");
    }

    @Test
    void aDialectThatDoesNotFitTheFileIsNotReadInSilence() {
        table("(a TEXT, b TEXT)");
        assertFails(() -> load(file("t.tsv", "x\ty\r\n"), ""), "line 1", "linesTerminatedBy to \"\\r\\n\"");
        assertFails(() -> load(file("t.tsv", "x\ty\rz"), ""), "line 1", "linesTerminatedBy to \"\\r\"");
        assertFails(() -> load(file("t.csv", "x,y\nz\n"), "'dialect': 'csv'"), "linesTerminatedBy to \"\\n\"");
        assertFails(() -> load(file("t.csv", "A,B\r\nx,y\r\n"), "'dialect': 'csv'"), "header", "skipRows");
        assertFails(() -> load(file("t.csv", "x,\"y\r\n"), "'dialect': 'csv'"), "column `b`", "never closed");
        assertFails(() -> load(file("t.tsv", "x\ty\\"), ""), "escape");
        assertFails(() -> load("t.tsv", "'characterSet': 'utf16'"), "LOAD DATA cannot read");
        assertFails(() -> load(file("t.csv.gz", ""), ""), "cut short");

        load(file("t.tsv", "\uFEFF1\t\r\n2\t"), "'linesTerminatedBy': '\\r\\n'");
        load(file("t.tsv", "3\t表\n4\tソ\n".getBytes(Charset.forName("Shift_JIS"))), "'characterSet': 'sjis'");
        assertThat(rows("a", "b")).containsExactly("1|", "2|", "3|表", "4|ソ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"(id INT PRIMARY KEY, v INT)", "(id INT, v INT)", "(id INT PRIMARY KEY, v INT) ENGINE = MyISAM"})
    void aLargeFileSaysWhatWasLoadedAndARerunContinues(String definition) {
        table(definition);
        String lines = lines(1, 4000);
        file("t.tsv", lines.replace("\n3000\t1", "\n3000\tone"));
        assertFails(() -> load("t.tsv", SMALL_CHUNKS), "line 3000, column `v`", "Loaded so far: lines 1 to 2501 of");
        assertThat(server.value("SELECT CONCAT(COUNT(*), ' ', MAX(id)) FROM " + schema + ".t"))
                .isEqualTo("2501 2501");

        file("t.tsv", "0\t1\n" + lines);
        assertFails(() -> load("t.tsv", SMALL_CHUNKS), "now read differently", "resetProgress");
        file("t.tsv", lines);
        sql("DELETE FROM t WHERE id = 7");
        assertFails(() -> load("t.tsv", SMALL_CHUNKS), "which now has 2500", "resetProgress");
        sql("INSERT INTO t VALUES (7, 1)");

        assertThat(load("t.tsv", "").totals().rows()).isEqualTo(4000);
        assertThat(server.value("SELECT CONCAT(COUNT(*), ' ', COUNT(DISTINCT id)) FROM " + schema + ".t"))
                .isEqualTo("4000 4000");
        assertThat(folder.resolve("progress")).isEmptyDirectory();
    }

    @Test
    void aRerunSeesWhatItsSessionInitSqlRemoved() {
        table("(id INT, v INT)");
        String options = "'maxBytesPerTransaction': 4096, 'threads': 1, 'sessionInitSql': ['DELETE FROM t']";
        assertFails(() -> load(file("t.tsv", lines(1, 800) + "x\n"), options), "Loaded so far");
        load(file("t.tsv", lines(1, 800)), options);
        assertThat(count()).isEqualTo(800);
    }

    @Test
    void aDuplicateInAnotherChunkIsBlamedOnTheLaterLine() {
        table("(id INT PRIMARY KEY, v INT)");
        file("t.tsv", lines(1, 1000) + "2\t1\n" + lines(1001, 2000));
        assertFails(
                () -> load("t.tsv", SMALL_CHUNKS), "line 1001, column `id`: Duplicate entry '2'", "lines 1 to 701 of");
        sql("TRUNCATE t");
        assertThat(load("t.tsv", SMALL_CHUNKS + ", 'skipDuplicates': true").skipped())
                .isEqualTo(1);
        assertThat(count()).isEqualTo(2000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"InnoDB", "MyISAM"})
    void duplicatesFailOrAreSkippedOrReplaced(String engine) {
        table("(id INT PRIMARY KEY, v INT CHECK (v < 9)) ENGINE = " + engine);
        sql("INSERT INTO t VALUES (2, 0)");
        file("t.tsv", "1\t1\n2\t2\n3\t3\n3\t4\n");
        assertFails(() -> load("t.tsv", ""), "line 2, column `id`", "Nothing was loaded");
        assertFails(() -> load(file("bad.tsv", "2\t2\n5\t9\n"), "'skipDuplicates': true"), "line 2, column `v`");

        Summary skipping = load("t.tsv", "'skipDuplicates': true");
        assertThat(List.of(skipping.totals().rows(), skipping.skipped())).containsExactly(2L, 2L);
        assertThat(rows("id", "v")).containsExactly("1|1", "2|0", "3|3");
        assertThat(load(file("t.tsv", "2\t2\n3\t5\n3\t4\n"), "'replaceDuplicates': true")
                        .deleted())
                .isEqualTo(3);
        assertThat(rows("id", "v")).containsExactly("1|1", "2|2", "3|4");
    }

    /** The progress file is cut back to what a crash between a commit and its record leaves. */
    @Test
    void aCommitInDoubtIsFoundOutAndNeverRepeated() throws IOException {
        table("(id INT, v INT)");
        String lines = lines(1, 2000);
        for (String since : List.of("DO 0", "DELETE FROM t WHERE id > 701", "INSERT INTO t VALUES (0, 0)")) {
            sql("TRUNCATE t");
            file("t.tsv", lines.replace("\n1500\t1", "\n1500"));
            assertFails(() -> load("t.tsv", SMALL_CHUNKS), "lines 1 to 1329 of");
            try (Stream<Path> files = Files.list(folder.resolve("progress"))) {
                Path progress = files.findFirst().orElseThrow();
                List<String> marks = Files.readAllLines(progress);
                Files.write(progress, marks.subList(0, marks.size() - 1));
            }
            sql(since);
            file("t.tsv", lines);
            if (since.startsWith("INSERT")) {
                assertFails(() -> load("t.tsv", ""), "lines 702 to 1329", "does not show");
                load("t.tsv", "'resetProgress': true");
            } else {
                load("t.tsv", "");
                assertThat(rows("id")).hasSize(2000).doesNotHaveDuplicates();
            }
        }
    }

    @Test
    void aCancelledImportSaysHowFarItGotAndItsNextAttemptFinishes() {
        table("(id INT AUTO_INCREMENT PRIMARY KEY, n INT, v INT)");
        file("t.tsv", lines(1, 5000));
        String options = SMALL_CHUNKS + ", 'columns': ['n', 'v']";
        Run run = run();
        run.during("Parallel load data", 0.01, () -> {
            await().until(() -> count() > 0);
            run.cancel();
        });
        assertThat(catchThrowable(() -> load(run, options + ", 'maxRate': '20k'", "t.tsv")))
                .isInstanceOf(RookeryException.class);
        assertThat(run.notes).anyMatch(note -> note.contains("lines 1 to " + count() + " of"));

        assertThat(load(run, options, "t.tsv").totals().rows()).isEqualTo(5000);
        assertThat(load(run, options, "t.tsv").totals().rows()).isEqualTo(5000);
        assertThat(server.column("SELECT n FROM " + schema + ".t ORDER BY id"))
                .isEqualTo(
                        IntStream.rangeClosed(1, 5000).mapToObj(String::valueOf).toList());
    }

    @Test
    void severalFilesLoadPackedOrNot() throws IOException {
        table("(id INT PRIMARY KEY, v INT)");
        file("a.tsv.gz", packed("gzip", "head\n" + lines(1, 3)));
        byte[] zstd = packed("zstd", "head\n" + lines(4, 3000));
        file("b.tsv.zst", Arrays.copyOf(zstd, zstd.length - 9));
        file("c.csv", "V,ID\n1,3001\n");
        String[] files = {"a.tsv.gz", "b.tsv.zst", "c.csv"};
        assertFails(
                () -> load(run(), "'skipRows': 1", files),
                "Cannot read",
                "b.tsv.zst",
                "lines 1 to 4 of",
                "a.tsv.gz (3 rows)");

        file("b.tsv.zst", zstd);
        assertThat(load(run(), "'skipRows': 1", files).totals().rows()).isEqualTo(3001);
        assertThat(count()).isEqualTo(3001);
    }

    @Test
    void columnsVariablesAndDocuments() {
        table("(id INT AUTO_INCREMENT PRIMARY KEY, doc JSON, total INT, b BLOB)");
        load(
                file("t.tsv", "2\t3\t6869\t\\N\n"),
                "'columns': [1, 2, 'b', 'id'], 'decodeColumns': {'total': '@1 * @2', 'b': 'UNHEX'}");
        load(file("t.json", "{\"a\": \"x\\ny\\t\"}\n[1]"), "'dialect': 'json'");
        assertThat(rows("id", "doc", "total", "b"))
                .containsExactly("1|∅|6|hi", "2|{\"a\": \"x\\ny\\t\"}|∅|∅", "3|[1]|∅|∅");
        assertFails(() -> load(file("t.json", "{}\n{\n"), "'dialect': 'json'"), "line 2, column `doc`");
        assertFails(
                () -> load(
                        "t.json",
                        "'decodeColumns': {'b': 'a); DROP TABLE t'}, 'threads': 0, 'skipDuplicates': true, 'replaceDuplicates': true"),
                "Invalid options: skipDuplicates, decodeColumns, threads");
    }

    private static String lines(int first, int last) {
        return IntStream.rangeClosed(first, last).mapToObj(id -> id + "\t1\n").collect(Collectors.joining());
    }

    private static byte[] packed(String method, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream output = Compression.parse(method).pack(bytes)) {
            output.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
