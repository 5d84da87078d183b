package dev.rookery.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alibaba.druid.DbType;
import com.alibaba.druid.sql.SQLUtils;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.document.ScriptParser;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.format.SqlFormatter;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.testing.MariaDbSuite;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The parser beside Druid on one core, the formatter beside the parser, and the sql.* tools through MCP. */
final class SqlBench implements Section {
    private static final int ROUNDS = 15;
    private static final int TEN_MEGABYTES = 10_000_000;
    private static final ScriptSettings SETTINGS = ScriptSettings.of("", ";", 101_119);

    @Override
    public void run(Path scratch) throws Exception {
        // Each is read whole at its semicolon, and by both parsers.
        List<String> suite = MariaDbSuite.statements("suite").stream()
                .filter(sql ->
                        !sql.contains(";") && !sql.toLowerCase(Locale.ROOT).contains("sql_mode"))
                .map(sql -> sql + "\n;\n")
                .filter(sql -> parse(sql) == 1 && druidAccepts(sql))
                .toList();
        Random random = new Random(1);
        String mixed = script(TEN_MEGABYTES, () -> suite.get(random.nextInt(suite.size())));
        String queries = script(TEN_MEGABYTES, () -> query(random));
        Report.header(List.of("Text", "Rookery", "Druid", "Druid's time ÷ Rookery's", "Format ÷ parse"));
        race("%,d test-suite statements, one by one".formatted(suite.size()), suite);
        race("1 MB of queries with joins and subqueries", List.of(script(TEN_MEGABYTES / 10, () -> query(random))));
        race("10 MB of the same", List.of(queries));
        race("10 MB of dump INSERTs", List.of(script(TEN_MEGABYTES, () -> insert(random))));
        System.out.println();
        throughMcp(scratch, mixed, queries);
    }

    private static void race(String label, List<String> texts) throws Exception {
        List<ToIntFunction<String>> works = List.of(
                SqlBench::parse,
                SqlBench::druid,
                sql -> SqlFormatter.format(sql, SETTINGS, Style.DEFAULT).length());
        List<Samples> samples =
                Stream.generate(Samples::new).limit(works.size()).toList();
        long[] totals = new long[works.size()];
        for (int round = -5; round < ROUNDS; round++) {
            for (int i = 0; i < works.size(); i++) {
                int work = i;
                (round < 0 ? new Samples() : samples.get(i))
                        .time(() -> totals[work] =
                                texts.stream().mapToInt(works.get(work)).sum());
            }
        }
        if (Math.abs(totals[0] - totals[1]) > totals[0] / 100) {
            throw new IllegalStateException("The parsers found %d and %d statements".formatted(totals[0], totals[1]));
        }
        double kilobytes =
                texts.stream().mapToLong(sql -> sql.getBytes(UTF_8).length).sum() / 1e3;
        double ours = samples.get(0).medianMillis();
        double theirs = samples.get(1).medianMillis();
        Report.row(List.of(
                label,
                "%.0f MB/s".formatted(kilobytes / ours),
                "%.0f MB/s".formatted(kilobytes / theirs),
                Report.ratio(theirs, ours),
                Report.ratio(samples.get(2).medianMillis(), ours)));
    }

    /** From a String to a list of trees, as Druid does. Returns how many statements are valid. */
    private static int parse(String sql) {
        List<Parse> trees = new ArrayList<>();
        ScriptParser parser = new ScriptParser(sql.getBytes(UTF_8), SETTINGS);
        for (ParsedStatement statement = parser.next(); statement != null; statement = parser.next()) {
            if (statement.parse() instanceof Parse.Tree tree) {
                trees.add(tree);
            }
        }
        return trees.size();
    }

    private static int druid(String sql) {
        return SQLUtils.parseStatements(sql, DbType.mariadb).size();
    }

    private static boolean druidAccepts(String sql) {
        try {
            return druid(sql) == 1;
        } catch (RuntimeException refused) {
            return false;
        }
    }

    private static void throughMcp(Path scratch, String mixed, String queries) throws Exception {
        TestingRookery rookery = TestingRookery.launcher(scratch.resolve("home"));
        Path files = Files.createDirectory(scratch.resolve("files"));
        rookery.succeed("setup", "--addPaths=" + files);
        String file = Files.writeString(files.resolve("mixed.sql"), mixed).toString();
        Map<String, Object> small = Map.of("sql", query(new Random(2)));
        Report.header(List.of("Call through MCP", "Median"));
        try (WireClient client = new WireClient(rookery.process("start-server", "--transport=stdio"))) {
            client.open();
            Report.row(List.of(
                    "First sql.check, which starts the service host",
                    Report.millis(client.call("sql_check", small) / 1e6)));
            time(client, "sql.check, one query", "sql_check", small, 1000);
            time(client, "sql.format, one query", "sql_format", small, 1000);
            time(
                    client,
                    "sql.check, 10 MB of test-suite statements in a file",
                    "sql_check",
                    Map.of("file_path", file, "version_id", 101_119),
                    9);
            time(client, "sql.check, the same inline", "sql_check", Map.of("sql", mixed, "version_id", 101_119), 9);
            time(
                    client,
                    "sql.outline, the same file",
                    "sql_outline",
                    Map.of("file_path", file, "version_id", 101_119),
                    3);
            time(client, "sql.format, 10 MB of queries inline", "sql_format", Map.of("sql", queries), 3);
        } finally {
            rookery.succeed("stop");
        }
    }

    /** As many calls again go first, and are not counted. */
    private static void time(WireClient client, String label, String tool, Map<String, ?> arguments, int calls)
            throws IOException {
        Samples samples = new Samples();
        for (int call = -calls; call < calls; call++) {
            (call < 0 ? new Samples() : samples).add(client.call(tool, arguments));
        }
        JsonNode result = client.reply().at("/result/structuredContent");
        if (result.isEmpty() || !result.path("valid").asBoolean(true)) {
            throw new IllegalStateException(label + " failed: " + client.replyText());
        }
        Report.row(List.of(label, Report.millis(samples.medianMillis())));
    }

    private static String script(int length, Supplier<String> statements) {
        StringBuilder script = new StringBuilder();
        while (script.length() < length) {
            script.append(statements.get());
        }
        return script.toString();
    }

    private static String query(Random random) {
        return """
                SELECT c.customer_id, CONCAT(c.first_name, ' ', c.last_name) AS name, COUNT(*) AS orders_%1$d,
                  SUM(CASE WHEN o.status = 'paid' THEN o.total * 1.19 ELSE 0 END) AS revenue
                FROM customers_%2$d c JOIN orders o ON o.customer_id = c.customer_id LEFT JOIN regions r USING (region_id)
                WHERE o.created_at BETWEEN '2026-01-01' AND NOW() - INTERVAL %1$d DAY AND r.code IN (%3$d, %2$d, 7)
                  AND NOT EXISTS (SELECT 1 FROM refunds f WHERE f.order_id = o.id AND f.amount > %3$d)
                GROUP BY c.customer_id HAVING revenue > %3$d ORDER BY revenue DESC LIMIT %1$d;
                """.formatted(random.nextInt(90), random.nextInt(1000), random.nextInt(100_000));
    }

    private static String insert(Random random) {
        return Stream.generate(
                        () -> "(%d,'user%d@example.com','It\\'s order number %d',%d.%02d,NULL,'2026-03-04 05:06:07')"
                                .formatted(
                                        random.nextInt(1 << 24),
                                        random.nextInt(99_999),
                                        random.nextInt(999),
                                        random.nextInt(5000),
                                        random.nextInt(100)))
                .limit(500)
                .collect(Collectors.joining(",\n", "INSERT INTO `orders` VALUES\n", ";\n"));
    }
}
