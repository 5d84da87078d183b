package dev.rookery.bench;

import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the audit log adds to the cheapest query. Processes differ by more than that, so each side has several. */
final class AuditBench implements Section {
    private static final int PAIRS = 4;
    private static final int ROWS = 1_000;
    private static final int TURN = 100;

    private long loggedCalls;

    @Override
    public void run(Path scratch) throws Exception {
        try (Database database = Database.start(Database.Engine.MARIADB)) {
            database.execute(
                    "CREATE TABLE notes (id INT PRIMARY KEY, tag VARCHAR(80))",
                    "INSERT INTO notes SELECT seq, CONCAT('tag ', seq, '.') FROM seq_0_to_" + ROWS);
            TestingRookery logged = Contender.setUp(database, scratch.resolve("on"), false);
            TestingRookery unlogged = Contender.setUp(database, scratch.resolve("off"), false);
            Files.writeString(logged.home().resolve("settings.json"), "{}");
            Files.writeString(unlogged.home().resolve("settings.json"), "{\"audit\": {\"enabled\": false}}");
            List<Contender.Session> sessions = new ArrayList<>();
            try {
                for (int i = 0; i < 2 * PAIRS; i++) {
                    sessions.add(Contender.rookery("db.query", i % 2 == 0 ? logged : unlogged, "db_query")
                            .start());
                }
                Report.header(List.of("1 row by key", "Logged", "Not logged", "Added"));
                print("The first 100 calls", time(sessions, 1));
                time(sessions, 150);
                print("Warm", time(sessions, 50));
            } finally {
                sessions.forEach(Contender.Session::close);
            }
            checkLog(logged.home().resolve("audit"));
        }
    }

    private List<Samples> time(List<Contender.Session> sessions, int turns) throws IOException {
        List<Samples> sides = List.of(new Samples(), new Samples());
        for (int turn = 0; turn < turns; turn++) {
            for (int i = 0; i < sessions.size(); i++) {
                Contender.Session session = sessions.get(i);
                int id = 0;
                for (int call = 0; call < TURN; call++) {
                    id = (turn * TURN + call) % ROWS;
                    sides.get(i % 2).add(session.query("SELECT * FROM notes WHERE id = " + id, null));
                }
                if (!session.client().replyText().contains("tag " + id + ".")) {
                    throw new IllegalStateException(
                            "A wrong reply: " + session.client().replyText());
                }
            }
            loggedCalls += PAIRS * TURN;
        }
        return sides;
    }

    private static void print(String label, List<Samples> sides) {
        double logged = sides.get(0).medianMillis();
        double unlogged = sides.get(1).medianMillis();
        Report.row(List.of(
                label,
                Report.millis(logged),
                Report.millis(unlogged),
                "%.1f µs".formatted((logged - unlogged) * 1_000)));
    }

    private void checkLog(Path folder) throws IOException {
        long lines = 0;
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                lines += Files.readAllLines(file).stream()
                        .filter(line -> line.contains("WHERE id = ?\",\"rows\":1,") && line.endsWith("\"ok\"}"))
                        .count();
            }
        }
        if (lines != loggedCalls) {
            throw new IllegalStateException("The gateways logged %d of %d calls".formatted(lines, loggedCalls));
        }
    }
}
