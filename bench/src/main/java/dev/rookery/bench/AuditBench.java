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
    private static final int ROWS = 1_000;
    private static final int TURN = 100;

    private static final class Side {
        private final Contender contender;
        private final Samples first = new Samples();
        private final Samples warm = new Samples();
        private int calls;

        Side(Contender contender) {
            this.contender = contender;
        }

        void takeTurn(Contender.Session session, Samples samples) throws IOException {
            for (int call = 0; call < TURN; call++) {
                samples.add(session.query("SELECT * FROM notes WHERE id = " + ++calls % ROWS, null));
            }
            if (!session.client().replyText().contains("tag " + calls % ROWS + ".")) {
                throw new IllegalStateException(
                        "A wrong reply: " + session.client().replyText());
            }
        }
    }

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
            Side on = new Side(Contender.rookery("logged", logged, "db_query"));
            Side off = new Side(Contender.rookery("not logged", unlogged, "db_query"));
            // Neither side always follows the other.
            List<Side> order = List.of(on, off, off, on, off, on, on, off);
            for (int round = 0; round < 3; round++) {
                for (Side side : order) {
                    timeNewProcess(side);
                }
            }
            timeWarm(order);
            Report.header(List.of("1 row by key", "Logged", "Not logged", "Added"));
            print("A new process's first 100 calls", on.first, off.first);
            print("Warm", on.warm, off.warm);
            checkLog(logged.home().resolve("audit"), on.calls);
        }
    }

    private static void timeNewProcess(Side side) throws IOException {
        try (Contender.Session session = side.contender.start()) {
            side.takeTurn(session, side.first);
        }
    }

    private static void timeWarm(List<Side> order) throws IOException {
        List<Contender.Session> sessions = new ArrayList<>();
        try {
            for (Side side : order) {
                sessions.add(side.contender.start());
            }
            for (int turn = -150; turn < 50; turn++) {
                for (int i = 0; i < order.size(); i++) {
                    order.get(i).takeTurn(sessions.get(i), turn < 0 ? new Samples() : order.get(i).warm);
                }
            }
        } finally {
            sessions.forEach(Contender.Session::close);
        }
    }

    private static void print(String label, Samples on, Samples off) {
        double logged = on.medianMillis();
        double unlogged = off.medianMillis();
        Report.row(List.of(
                label,
                Report.millis(logged),
                Report.millis(unlogged),
                "%.1f µs".formatted((logged - unlogged) * 1_000)));
    }

    private static void checkLog(Path folder, int loggedCalls) throws IOException {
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
