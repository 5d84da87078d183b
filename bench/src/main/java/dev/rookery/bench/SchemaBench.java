package dev.rookery.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Browsing a small schema and a large one. Each table has a foreign key. */
record SchemaBench(Database.Engine engine) implements Section {
    private static final int RUNS = 5;
    private static final Pattern TABLE_LINE =
            Pattern.compile("(?m)^t\\d+\\(id int\\S* PK, parent int\\S* -> t\\d+\\.id, name text\\)$");

    @Override
    public void run(Path scratch) throws Exception {
        Path home = scratch.resolve("home");
        try (Database database = Database.start(engine);
                Contender.Session session = Contender.rookery(
                                "Rookery", Contender.setUp(database, home, false), "db_get_schema")
                        .start()) {
            Report.header(List.of("Tables", "Tool", "First call", "Later calls", "Characters"));
            int made = 0;
            for (int tables : List.of(200, 2_000)) {
                database.execute(IntStream.range(made, tables)
                        .mapToObj(
                                i -> "CREATE TABLE t%d (id INT PRIMARY KEY, parent INT REFERENCES t%d (id), name TEXT)"
                                        .formatted(i, i / 10))
                        .toArray(String[]::new));
                made = tables;
                time(
                        session,
                        tables,
                        "db_get_schema",
                        Map.of(),
                        text -> TABLE_LINE.matcher(text).results().count() == tables);
                time(
                        session,
                        tables,
                        "db_get_object_details",
                        Map.of("object_name", "t7"),
                        text -> text.contains("t79"));
            }
        }
    }

    private static void time(
            Contender.Session session, int tables, String tool, Map<String, ?> arguments, Predicate<String> isRight)
            throws IOException {
        long first = session.call(tool, arguments);
        Samples later = new Samples();
        for (int run = 0; run < RUNS; run++) {
            later.add(session.call(tool, arguments));
        }
        String text = session.client().replyText();
        if (!isRight.test(text)) {
            throw new IllegalStateException("%s gave a wrong answer: %.500s".formatted(tool, text));
        }
        Report.row(List.of(
                "%,d".formatted(tables),
                tool.replaceFirst("_", "."),
                Report.millis(first / 1e6),
                Report.millis(later.medianMillis()),
                "%,d".formatted(text.length())));
    }
}
