package dev.rookery.bench;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;

import dev.rookery.testing.Servers;
import dev.rookery.testing.TestingRookery;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** db.execute_sql_script beside the server's own client. */
record ScriptBench(Database.Engine engine) implements Section {
    private record Script(String label, int statements, int rowsEach, int runs) {}

    private static final List<Script> SCRIPTS = List.of(
            new Script("20,000 small statements", 20_000, 1, 5),
            new Script("200,000 small statements", 200_000, 1, 1),
            new Script("20 statements of 10,000 rows", 20, 10_000, 5));

    @Override
    public void run(Path scratch) throws Exception {
        Path files = Files.createDirectory(scratch.resolve("files"));
        try (Database database = Database.start(engine)) {
            TestingRookery rookery = Contender.setUp(database, scratch.resolve("home"), false);
            rookery.succeed("setup", "--addPaths=" + files);
            try (Contender.Session session = Contender.rookery("Rookery", rookery, "db_execute_sql_script")
                    .start()) {
                Report.header(List.of("Script", "Rookery", "The server's client", "Client ÷ Rookery"));
                for (Script script : SCRIPTS) {
                    race(database, session, files.resolve("script.sql"), script);
                }
            }
        }
    }

    private void race(Database database, Contender.Session session, Path file, Script script) throws Exception {
        int rowsEach = script.rowsEach();
        try (Writer text = Files.newBufferedWriter(file)) {
            text.write("CREATE TABLE lines_ (id INT PRIMARY KEY, text VARCHAR(60));\n");
            for (int i = 0; i < script.statements(); i++) {
                text.write(IntStream.range(i * rowsEach, (i + 1) * rowsEach)
                        .mapToObj(id -> "(" + id + ", 'line; number " + id + "')")
                        .collect(Collectors.joining(",", "INSERT INTO lines_ VALUES ", ";\n")));
            }
        }
        ProcessBuilder client = client(database).redirectInput(file.toFile());
        Samples ours = new Samples();
        Samples theirs = new Samples();
        for (int run = 0; run < script.runs(); run++) {
            ours.add(session.call(session.contender().tool(), Map.of("file_path", file.toString())));
            session.client().replyText();
            requireRows(database, script);
            theirs.time(() -> client.start().waitFor());
            requireRows(database, script);
        }
        Report.row(List.of(
                script.label(),
                Report.millis(ours.medianMillis()),
                Report.millis(theirs.medianMillis()),
                Report.ratio(theirs.medianMillis(), ours.medianMillis())));
    }

    private ProcessBuilder client(Database database) {
        ProcessBuilder client = switch (engine) {
            case MARIADB ->
                new ProcessBuilder(
                        "mariadb", "--no-defaults", "-h127.0.0.1", "-P" + database.port(), "-u" + USER, Database.NAME);
            case POSTGRESQL ->
                new ProcessBuilder(
                        Servers.postgresProgram("psql").toString(), "--no-psqlrc", "--quiet", database.uri(USER));
        };
        client.environment().putAll(Map.of("MYSQL_PWD", PASSWORD, "PGPASSWORD", PASSWORD));
        return client.redirectError(ProcessBuilder.Redirect.INHERIT);
    }

    private static void requireRows(Database database, Script script) throws SQLException {
        if (database.number("SELECT COUNT(*) FROM lines_ WHERE text = CONCAT('line; number ', id)")
                != (long) script.statements() * script.rowsEach()) {
            throw new IllegalStateException("The script did not load every row");
        }
        database.execute("DROP TABLE lines_");
    }
}
