package dev.rookery.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.node.ObjectNode;

class ExportTest extends FileTest {
    private static final int ROWS = Integer.getInteger("rookery.cases", 150);
    private static final List<String> DIALECTS = List.of(
            "'dialect': 'default'",
            "'dialect': 'csv'",
            "'dialect': 'tsv', 'compression': 'gzip'",
            "'dialect': 'csv-unix'",
            "'dialect': 'csv-rfc-unix', 'compression': 'zstd'",
            "'fieldsTerminatedBy': '|~', 'fieldsEnclosedBy': '#', 'fieldsEscapedBy': '!', 'linesTerminatedBy': ';;'");
    private static final List<String> PIECES = List.of(
            "\"",
            "\"\"",
            "'",
            ",",
            ";",
            "\t",
            "\n",
            "\r",
            "\r\n",
            "\\",
            "\\N",
            "NULL",
            "\0",
            "\032",
            " ",
            "=",
            "-",
            "@",
            "|~",
            "#",
            "!",
            "é",
            "💀",
            "\uD83F\uDFFF",
            "\uFEFF",
            "\uFFFD",
            "id",
            "7");

    private record Type(String sql, Function<Random, String> value) {}

    private static final List<Type> TYPES = List.of(
            new Type("TINYINT(1)", r -> "" + (byte) r.nextInt()),
            new Type("INT(6) UNSIGNED ZEROFILL", r -> "" + r.nextInt(9999)),
            new Type("BIGINT", r -> "" + r.nextLong()),
            new Type("BIGINT UNSIGNED", r -> Long.toUnsignedString(r.nextLong())),
            new Type("DECIMAL(65,30)", r -> r.nextLong() + "." + r.nextLong(Long.MAX_VALUE)),
            new Type("DECIMAL(6,3)", r -> r.nextInt(1, 999) + "." + r.nextInt(1000)),
            new Type("FLOAT", r -> r.nextFloat() + "*1e" + r.nextInt(-30, 30)),
            new Type("FLOAT(12,3)", r -> "" + r.nextDouble() * 1e7),
            new Type("DOUBLE", r -> r.nextGaussian() + "*1e" + r.nextInt(-300, 300)),
            new Type("BIT(1)", r -> "" + r.nextInt(2)),
            new Type("BIT(64)", r -> Long.toUnsignedString(r.nextLong())),
            new Type("DATE", r -> "'1000-01-01' + INTERVAL " + r.nextInt(3_000_000) + " DAY"),
            new Type("DATETIME(6)", r -> "'1900-01-01' + INTERVAL " + r.nextLong(1L << 53) + " MICROSECOND"),
            new Type("TIMESTAMP(3) NULL", r -> "FROM_UNIXTIME(" + r.nextInt(1, Integer.MAX_VALUE) + ".25)"),
            new Type(
                    "TIME(6)",
                    r -> String.format(Locale.ROOT, "'%d:59:07.%06d'", r.nextInt(-837, 837), r.nextInt(999_999))),
            new Type("YEAR", r -> "" + r.nextInt(1901, 2156)),
            new Type("CHAR(40)", ExportTest::text),
            new Type("VARCHAR(40)", ExportTest::text),
            new Type("TEXT", ExportTest::text),
            new Type("VARCHAR(40) CHARACTER SET utf16", ExportTest::text),
            new Type("VARCHAR(40) CHARACTER SET latin1", r -> "_latin1 " + bytes(r)),
            new Type("VARCHAR(9) CHARACTER SET sjis", r -> r.nextBoolean() ? "'表,\"'" : "'ソ'"),
            new Type("ENUM('2', '1', 'a,b', 'it''s', 'NULL', '-')", r -> "" + r.nextInt(1, 7)),
            new Type("SET('x', '4', 'é')", r -> "" + r.nextInt(8)),
            new Type(
                    "JSON",
                    r -> r.nextInt(5) == 0 ? "'-1'" : r.nextInt(5) == 0 ? "'null'" : "JSON_ARRAY(" + text(r) + ")"),
            new Type("BINARY(12)", ExportTest::bytes),
            new Type("VARBINARY(12)", ExportTest::bytes),
            new Type("BLOB", r -> "REPEAT(" + bytes(r) + ", " + (r.nextInt(40) == 0 ? 5000 : 1) + ")"),
            new Type("GEOMETRY", r -> "POINT(" + r.nextDouble() + " * 1e0, -1e300)"));

    @ParameterizedTest
    @EnumSource
    void everyTypeComesBackUnchangedInEveryDialect(Vendor vendor) {
        List<Type> types = new ArrayList<>(TYPES);
        if (vendor == Vendor.MARIADB) {
            types.add(new Type("UUID", r -> "UUID()"));
            types.add(new Type("INET6", r -> "'2001:db8::" + r.nextInt(9999) + "'"));
        }
        String definition = IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i).sql())
                .collect(Collectors.joining(", ", "(", ", g INT AS (c0 + 1) VIRTUAL)"));
        Random random = new Random(Long.getLong("rookery.seed", 5));
        TestingServer from = Run.source(vendor);
        server = from;
        table(definition);
        String original = schema;
        sql(
                "INSERT INTO t () VALUES ()",
                IntStream.range(0, ROWS)
                        .mapToObj(row -> types.stream()
                                .map(type -> random.nextInt(6) == 0
                                        ? "NULL"
                                        : type.value().apply(random))
                                .collect(Collectors.joining(",", "(", ",DEFAULT)")))
                        .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")));
        server = Run.target(vendor);

        table(definition);
        Map<String, String> expected = SchemaImage.ofRows(from, original);
        for (String dialect : DIALECTS) {
            Summary exported = export(run(), from, original, "t", "t.txt", dialect + ", 'overwrite': true");
            ObjectNode options = exported.importOptions()
                    .put("schema", schema)
                    .put("maxBytesPerTransaction", 30_000)
                    .put("threads", 2);
            assertThat(load(run(), options, "t.txt").totals()).isEqualTo(exported.totals());
            assertThat(SchemaImage.ofRows(server, schema))
                    .as(dialect)
                    .isNotEmpty()
                    .isEqualTo(expected);
            sql("DELETE FROM t");
        }
        assertThat(export(run(), from, original, "t", "t.csv", "").totals().rows())
                .isEqualTo(ROWS + 1);
        load("t.csv", "");
        assertThat(SchemaImage.ofRows(server, schema)).isEqualTo(expected);
    }

    @Test
    void anExportIsOnTheDiskBeforeItIsCompleted() throws IOException {
        table("(a INT)");
        Path events = folder.resolve("events.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            export(run(), server, schema, "t", "t.csv", "");
            recording.dump(events);
        }

        List<String> flushed = RecordingFile.readAllEvents(events).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .map(event -> event.getString("path"))
                .filter(path -> String.valueOf(path).startsWith(folder.toString()))
                .toList();
        assertThat(flushed.getFirst()).startsWith(folder + "/").endsWith(FolderStorage.DRAFT_SUFFIX);
        assertThat(flushed.getLast()).isEqualTo(folder.toString());
    }

    @Test
    void awkwardTablesComeBackFromACsvFileAndFromADialect() {
        String original = Run.schema(target, "values.sql");
        String copy = Run.schema(target, "values.sql");
        schema = copy;
        sql("DROP TRIGGER `first`", "DROP TRIGGER second");
        for (String table : List.of(
                "numbers",
                "moments",
                "bytes",
                "computed",
                "zero_beside_bytes",
                "case",
                "old_engine",
                "parts",
                "it's \"a\".b`c",
                "nothing")) {
            for (String file : List.of("t.csv.gz", "t.tsv")) {
                Summary exported = export(run(), target, original, table, file, "'overwrite': true");
                sql("TRUNCATE " + Names.quote(table));
                ObjectNode options = exported.importOptions().put("schema", copy);
                options.putArray("sessionInitSql").add("SET sql_mode = CONCAT(@@sql_mode, ',ALLOW_INVALID_DATES')");
                assertThat(load(run(), options, file).totals().rows())
                        .isEqualTo(exported.totals().rows());
            }
        }
        assertThat(SchemaImage.ofRows(target, copy)).isNotEmpty().isEqualTo(SchemaImage.ofRows(target, original));
    }

    @Test
    void aCsvFileIsRfc4180WithAHeaderAndNoFormula() throws IOException {
        table("(id INT PRIMARY KEY, `the name` TEXT, at TIMESTAMP NULL, b BLOB)");
        sql(
                "SET time_zone = '+02:00'",
                "INSERT INTO t VALUES (-1, 'a \"b\",\\\\\\n', '2026-04-03 12:00:00', 'hi'), (2, '=1+1', NULL, ''), (3, NULL, NULL, NULL), (4, '', NULL, NULL)",
                "CREATE VIEW v AS SELECT id * 2 AS twice FROM t");
        export(run(), server, schema, "t", "t.csv", "");
        export(run(), server, schema, "t", "exact.csv", "'escapeFormulas': false, 'where': 'id = 2'");
        export(run(), server, schema, "v", "v.csv", "'dialect': 'csv', 'where': 'twice > 4'");

        assertThat(Files.readString(folder.resolve("t.csv"))).isEqualTo("""
                "id","the name","at","b"\r
                -1,"a ""b"",\\
                ","2026-04-03 10:00:00Z","aGk="\r
                2,"'=1+1",,""\r
                3,,,\r
                4,"",,\r
                """);
        assertThat(Files.readString(folder.resolve("exact.csv"))).endsWith("\r\n2,\"=1+1\",,\"\"\r\n");
        assertThat(Files.readString(folder.resolve("v.csv"))).isEqualTo("6\r\n8\r\n");
    }

    @Test
    void anExportNeverReplacesAFileUnaskedAndNeverLeavesHalfOfOne() throws IOException {
        table("(id INT PRIMARY KEY, pad TEXT) PARTITION BY HASH (id) PARTITIONS 2");
        sql("INSERT INTO t SELECT seq, REPEAT('x', 100) FROM seq_1_to_5000");
        file("old.tsv", "mine");
        assertFails(() -> export(run(), server, schema, "t", "old.tsv", ""), "old.tsv exists", "overwrite");
        assertFails(
                () -> export(run(), server, schema, "t", "old.tsv", "'overwrite': true, 'where': 'EXP(id / 5) > 0'"),
                "out of range");
        Run cancelled = run();
        cancelled.during("Dumping data", 0.0001, cancelled::cancel);
        assertFails(() -> export(cancelled, server, schema, "t", "new.tsv", "'maxRate': '100k'"), "cancelled");
        Run overtaken = run().at("Dumping data", stage -> file("late.tsv", "theirs"));
        assertFails(() -> export(overtaken, server, schema, "t", "late.tsv", ""), "late.tsv exists");

        assertThat(new FolderStorage(folder).list())
                .filteredOn(name -> !name.startsWith("state"))
                .containsExactlyInAnyOrder("old.tsv", "late.tsv");
        assertThat(folder.resolve("old.tsv")).hasContent("mine");
        assertThat(folder.resolve("late.tsv")).hasContent("theirs");

        export(run(), server, schema, "t", "old.tsv", "'overwrite': true, 'partitions': ['p1']");
        assertThat(Files.readAllLines(folder.resolve("old.tsv"))).hasSize(2500);
        Run twice = run();
        Totals first = export(twice, server, schema, "t", "own.tsv", "").totals();
        assertThat(export(twice, server, schema, "t", "own.tsv", "").totals()).isEqualTo(first);
    }

    @Test
    void textThatTheFileCannotHoldIsNeverTurnedIntoQuestionMarks() throws IOException {
        table("(a VARCHAR(9), b VARCHAR(9) CHARACTER SET cp1250)");
        sql("INSERT INTO t VALUES ('é', 'š'), ('鴉', _cp1250 x'81')");
        assertFails(() -> export(run(), server, schema, "t", "t.csv", ""), "`b`", "dialect");
        assertFails(
                () -> export(run(), server, schema, "t", "t.tsv", "'defaultCharacterSet': 'latin1'"), "`a`", "latin1");

        export(run(), server, schema, "t", "l.tsv", "'defaultCharacterSet': 'latin1', 'where': 'LENGTH(a) = 2'");
        assertThat(Files.readString(folder.resolve("l.tsv"), StandardCharsets.ISO_8859_1))
                .isEqualTo("é\t\u009A\n");
        Run run = run();
        ObjectNode options = export(run, server, schema, "t", "t.tsv", "").importOptions();
        assertThat(run.warnings).singleElement().asString().contains("`b`", "Base64");
        assertThat(options.get("decodeColumns")).isEqualTo(Json.MAPPER.readTree("{\"b\": \"FROM_BASE64\"}"));
        sql("TRUNCATE t");
        load(run(), options, "t.tsv");
        assertThat(rows("a", "HEX(b)")).containsExactly("é|9A", "鴉|81");
    }

    private static String text(Random random) {
        String text = random.ints(random.nextInt(6), 0, PIECES.size())
                .mapToObj(PIECES::get)
                .collect(Collectors.joining());
        return "CONVERT(" + Names.hex(text.getBytes(StandardCharsets.UTF_8)) + " USING utf8mb4)";
    }

    private static String bytes(Random random) {
        byte[] bytes = new byte[random.nextInt(12)];
        random.nextBytes(bytes);
        return Names.hex(bytes);
    }
}
