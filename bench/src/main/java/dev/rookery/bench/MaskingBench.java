package dev.rookery.bench;

import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * What the read-only guard and masking add to a query. The base is db.execute_sql on a connection that takes writes and
 * has no rules. Processes differ by more than what is measured, so each side has two.
 */
record MaskingBench(Database.Engine engine) implements Section {
    private static final int ROWS = 50_000;
    private static final int ROUNDS = 10;
    private static final List<String> SIDES = List.of("Neither", "Read-only", "Read-only and masked");

    /** @param paced with a pause between calls, after which the catalogue is asked again */
    private record Work(String label, String select, int rows, int callsPerRound, boolean paced) {}

    @Override
    public void run(Path scratch) throws Exception {
        try (Database database = Database.start(engine)) {
            String numbers =
                    engine == Database.Engine.MARIADB ? "seq_1_to_" + ROWS : "generate_series(1, " + ROWS + ") AS seq";
            database.execute(
                    "CREATE TABLE people (id INT PRIMARY KEY, tag VARCHAR(20), email VARCHAR(80), amount DECIMAL(12,2), remark VARCHAR(200))",
                    "INSERT INTO people SELECT seq, CONCAT('tag ', seq, '.'), CONCAT('user', seq, '@example.org'), seq / 7.0, MD5(CONCAT(seq)) FROM "
                            + numbers,
                    "CREATE VIEW contacts AS SELECT id, tag, email AS who FROM people");
            List<Contender.Session> sessions = new ArrayList<>();
            try {
                for (int side = 0; side < SIDES.size(); side++) {
                    TestingRookery rookery = Contender.setUp(database, scratch.resolve("home" + side), side > 0);
                    if (side == 2) {
                        rookery.succeed(
                                "setup",
                                "--addConnection=" + database.uri(TestingServer.USER),
                                "--password=" + TestingServer.PASSWORD,
                                "--mask");
                    }
                    for (int copy = 0; copy < 2; copy++) {
                        sessions.add(Contender.rookery(SIDES.get(side), rookery, "db_execute_sql")
                                .start());
                    }
                }
                Report.header(Stream.of(List.of("Work"), SIDES, List.of("Both add", "Masking adds"))
                        .flatMap(List::stream)
                        .toList());
                for (Work work : List.of(
                        new Work("1 row by key", "* FROM people", 1, 500, false),
                        new Work("100 rows", "* FROM people", 100, 100, false),
                        new Work("10,000 rows", "* FROM people", 10_000, 3, false),
                        new Work("1 row by key, after a pause", "* FROM people", 1, 10, true),
                        new Work("1 row through a view", "* FROM contacts", 1, 40, false))) {
                    time(work, sessions);
                }
            } finally {
                sessions.forEach(Contender.Session::close);
            }
        }
    }

    /** The first half of the rounds warms up. */
    private static void time(Work work, List<Contender.Session> sessions) throws IOException {
        List<Samples> sides = Stream.generate(Samples::new).limit(SIDES.size()).toList();
        Random random = new Random(work.label().hashCode());
        for (int round = -ROUNDS; round < ROUNDS; round++) {
            for (int turn = 0; turn < sessions.size(); turn++) {
                int index = Math.floorMod(turn + round, sessions.size());
                Contender.Session session = sessions.get(index);
                int last = 0;
                for (int call = 0; call < work.callsPerRound(); call++) {
                    last = work.rows() + random.nextInt(ROWS - work.rows());
                    String rows =
                            work.rows() == 1 ? "= " + last : "BETWEEN " + (last - work.rows() + 1) + " AND " + last;
                    if (work.paced()) {
                        LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
                    }
                    long nanos = session.query(
                            "SELECT " + work.select() + " WHERE id " + rows, work.rows() > 100 ? work.rows() : null);
                    (round < 0 ? new Samples() : sides.get(index / 2)).add(nanos);
                }
                check(session.client().replyText(), last, index / 2 == 2);
            }
        }
        List<Double> medians = sides.stream().map(Samples::medianMillis).toList();
        Report.row(Stream.of(
                        Stream.of(work.label()),
                        medians.stream().map(Report::millis),
                        Stream.of(0, 1)
                                .map(base -> "%+.0f %%".formatted(100 * (medians.get(2) / medians.get(base) - 1))))
                .flatMap(cells -> cells)
                .toList());
    }

    private static void check(String reply, int last, boolean masked) {
        boolean right = reply.contains("tag " + last + ".")
                && reply.contains((masked ? "u***" : "user" + last) + "@example.org")
                && !(masked && reply.contains("user"));
        if (!right) {
            throw new IllegalStateException("A wrong reply: %.500s".formatted(reply));
        }
    }
}
