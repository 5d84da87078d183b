package dev.rookery.bench;

import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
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
    private static final List<String> SIDES = List.of("Neither", "Read-only", "Read-only and masked", "Masked");
    private static final int PLAIN = 0;
    private static final int READ_ONLY = 1;
    private static final int BOTH = 2;
    private static final int MASKED = 3;

    /** What comes before each call. */
    private enum Before {
        NOTHING,
        PAUSE,
        ANOTHERS_COMMIT,
        /** The statement gets an alias that no earlier one had. */
        NEW_TEXT
    }

    private record Work(String label, String table, int rows, int callsPerRound, Before before) {
        String sql(int last, int serial) {
            return "SELECT * FROM %s%s WHERE id %s"
                    .formatted(
                            table,
                            before == Before.NEW_TEXT ? " t" + serial : "",
                            rows == 1 ? "= " + last : "BETWEEN " + (last - rows + 1) + " AND " + last);
        }
    }

    @Override
    public void run(Path scratch) throws Exception {
        try (Database database = Database.start(engine)) {
            String numbers =
                    engine == Database.Engine.MARIADB ? "seq_1_to_" + ROWS : "generate_series(1, " + ROWS + ") AS seq";
            database.execute(
                    "CREATE TABLE people (id INT PRIMARY KEY, tag VARCHAR(20), email VARCHAR(80), amount DECIMAL(12,2), remark VARCHAR(200))",
                    "INSERT INTO people SELECT seq, CONCAT('tag ', seq, '.'), CONCAT('user', seq, '@example.org'), seq / 7.0, MD5(CONCAT(seq)) FROM "
                            + numbers,
                    "CREATE VIEW contacts AS SELECT id, tag, email AS who FROM people",
                    "CREATE TABLE events (n INT)" + (engine == Database.Engine.MARIADB ? " ENGINE=MEMORY" : ""));
            List<Contender.Session> sessions = new ArrayList<>();
            try (Connection connection = DriverManager.getConnection(
                            "jdbc:%s://127.0.0.1:%d/%s?sslMode=disable&allowMultiQueries=true"
                                    .formatted(engine.scheme(), database.port(), Database.NAME),
                            TestingServer.USER,
                            TestingServer.PASSWORD);
                    Statement jdbc = connection.createStatement()) {
                for (int side = 0; side < SIDES.size(); side++) {
                    TestingRookery rookery =
                            Contender.setUp(database, scratch.resolve("home" + side), side == READ_ONLY);
                    if (side >= BOTH) {
                        rookery.succeed(
                                "setup",
                                "--addConnection=" + database.uri(TestingServer.USER),
                                "--password=" + TestingServer.PASSWORD,
                                "--readOnly=" + (side == BOTH),
                                "--mask");
                    }
                    for (int copy = 0; copy < 2; copy++) {
                        sessions.add(Contender.rookery(SIDES.get(side), rookery, "db_execute_sql")
                                .start());
                    }
                }
                Report.header(Stream.of(List.of("Work"), SIDES, List.of("Both add", "Masking alone adds", "Floor"))
                        .flatMap(List::stream)
                        .toList());
                for (Work work : List.of(
                        new Work("1 row by key", "people", 1, 500, Before.NOTHING),
                        new Work("100 rows", "people", 100, 100, Before.NOTHING),
                        new Work("10,000 rows", "people", 10_000, 3, Before.NOTHING),
                        new Work("1 row by key, after a pause", "people", 1, 10, Before.PAUSE),
                        new Work("1 row through a view", "contacts", 1, 40, Before.NOTHING),
                        new Work("1 row, after another's commit", "people", 1, 20, Before.ANOTHERS_COMMIT),
                        new Work("1 row, by a statement of a new form", "people", 1, 40, Before.NEW_TEXT))) {
                    time(work, sessions, jdbc);
                }
                timeUpdate(sessions, database);
            } finally {
                sessions.forEach(Contender.Session::close);
            }
        }
    }

    /** The first half of the rounds warms up. */
    private void time(Work work, List<Contender.Session> sessions, Statement jdbc) throws IOException, SQLException {
        List<Samples> sides = Stream.generate(Samples::new).limit(SIDES.size()).toList();
        Random random = new Random(work.label().hashCode());
        for (int round = -ROUNDS; round < ROUNDS; round++) {
            for (int turn = 0; turn < sessions.size(); turn++) {
                int index = Math.floorMod(turn + round, sessions.size());
                Contender.Session session = sessions.get(index);
                int last = 0;
                for (int call = 0; call < work.callsPerRound(); call++) {
                    last = work.rows() + random.nextInt(ROWS - work.rows());
                    prepare(work, jdbc);
                    long nanos = session.query(
                            work.sql(last, random.nextInt(1 << 30)), work.rows() > 100 ? work.rows() : null);
                    (round < 0 ? new Samples() : sides.get(index / 2)).add(nanos);
                }
                check(session.client().replyText(), last, index / 2 >= BOTH);
            }
        }
        List<Double> medians = sides.stream().map(Samples::medianMillis).toList();
        Report.row(Stream.of(
                        Stream.of(work.label()),
                        medians.stream().map(Report::millis),
                        Stream.of(
                                        medians.get(BOTH) / medians.get(PLAIN) - 1,
                                        medians.get(MASKED) / medians.get(PLAIN) - 1,
                                        leastCheckMillis(work, jdbc) / medians.get(PLAIN))
                                .map(MaskingBench::percent))
                .flatMap(cells -> cells)
                .toList());
    }

    /** On the two sides that can write. The commit does not wait for the disk. */
    private static void timeUpdate(List<Contender.Session> sessions, Database database)
            throws IOException, SQLException {
        Samples plain = new Samples();
        Samples masked = new Samples();
        int id = 0;
        for (int round = -ROUNDS; round < ROUNDS; round++) {
            for (int turn = 0; turn < 4; turn++) {
                boolean isMasked = turn % 2 == 0;
                Contender.Session session = sessions.get(2 * (isMasked ? MASKED : PLAIN) + turn / 2);
                for (int call = 0; call < 100; call++) {
                    long nanos = session.query("UPDATE people SET amount = 0 WHERE id = " + ++id, null);
                    (round < 0 ? new Samples() : isMasked ? masked : plain).add(nanos);
                }
            }
        }
        if (database.number("SELECT COUNT(*) FROM people WHERE amount = 0") != id) {
            throw new IllegalStateException("Not every row was updated");
        }
        Report.row(List.of(
                "An UPDATE of 1 row",
                Report.millis(plain.medianMillis()),
                "",
                "",
                Report.millis(masked.medianMillis()),
                "",
                percent(masked.medianMillis() / plain.medianMillis() - 1),
                ""));
    }

    private static String percent(double share) {
        return "%+.0f %%".formatted(100 * share);
    }

    private static void prepare(Work work, Statement jdbc) throws SQLException {
        if (work.before() == Before.PAUSE) {
            LockSupport.parkNanos(Duration.ofMillis(2).toNanos());
        } else if (work.before() == Before.ANOTHERS_COMMIT) {
            jdbc.execute("INSERT INTO events VALUES (1)");
        }
    }

    /** What the least question that can show a changed definition adds to a read of one row, in its round trip, on plain JDBC. */
    private double leastCheckMillis(Work work, Statement jdbc) throws SQLException {
        String check = switch (engine) {
            case MARIADB ->
                (work.table().equals("contacts") ? ";SHOW CREATE TABLE contacts" : "") + ";SHOW CREATE TABLE people";
            case POSTGRESQL ->
                work.before() == Before.ANOTHERS_COMMIT
                        ? ";SELECT xmin FROM pg_attribute WHERE attrelid = 'people'::regclass"
                        : ";SELECT txid_current_snapshot()";
        };
        Samples alone = new Samples();
        Samples checked = new Samples();
        int calls = work.before() == Before.PAUSE ? 200 : 2_000;
        for (int call = -calls; call < calls; call++) {
            prepare(work, jdbc);
            String sql = "SELECT * FROM " + work.table() + " WHERE id = " + (calls + call + 1)
                    + (call % 2 == 0 ? "" : check);
            long start = System.nanoTime();
            jdbc.execute(sql);
            (call < 0 ? new Samples() : call % 2 == 0 ? alone : checked).add(System.nanoTime() - start);
        }
        return checked.medianMillis() - alone.medianMillis();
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
