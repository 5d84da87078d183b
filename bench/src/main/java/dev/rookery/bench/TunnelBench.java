package dev.rookery.bench;

import static dev.rookery.testing.TestingServer.USER;

import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingSsh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Rookery's own SSH tunnel beside Rookery on a port that {@code ssh -L} forwards, through one sshd on loopback. */
final class TunnelBench implements Section {
    private static final int DUMPS = 3;

    @Override
    @SuppressWarnings("try")
    public void run(Path scratch) throws Exception {
        int port = TestPrograms.freePort();
        try (Database database = Database.start(Database.Engine.MARIADB);
                TestingSsh ssh = new TestingSsh();
                RunningProgram openSsh = ssh.forward(port, database.port())) {
            QueryBench.addOrders(database);
            String uri = database.uri(USER);
            TestingRookery own = home(scratch, "own", ssh.tunnel(uri));
            TestingRookery forwarded = home(scratch, "forwarded", uri.replace(":" + database.port(), ":" + port));
            try (Race race = new Race(
                    database,
                    List.of(Contender.rookery("Own tunnel", own, "db_query")),
                    List.of(Contender.rookery("ssh -L", forwarded, "db_query")))) {
                race.time(QueryBench.orders("1 row by key", 1, 200), true);
                race.time(QueryBench.orders("100 rows", 100, 200), true);
                race.time(QueryBench.orders("10,000 rows", 10_000, 20), true);
            }
            List<TestingRookery> homes = List.of(own, forwarded);
            List<Samples> dumps = List.of(new Samples(), new Samples());
            try {
                // The first round starts and warms the service hosts.
                for (int round = 0; round <= DUMPS; round++) {
                    for (TestingRookery rookery : homes) {
                        Path target = scratch.resolve("dumps/" + rookery.home().getFileName() + round);
                        (round == 0 ? new Samples() : dumps.get(homes.indexOf(rookery)))
                                .time(() ->
                                        rookery.succeed("dump", "db", target.toString(), "--schemas=" + Database.NAME));
                    }
                }
            } finally {
                homes.forEach(rookery -> rookery.run("stop"));
            }
            double ours = dumps.getFirst().medianMillis();
            double theirs = dumps.getLast().medianMillis();
            Report.row(List.of(
                    "`rookery dump` of the table",
                    Report.millis(ours),
                    Report.millis(theirs),
                    "",
                    Report.ratio(theirs, ours)));
        }
    }

    private static TestingRookery home(Path scratch, String name, String uri) throws IOException {
        TestingRookery rookery = TestingRookery.launcher(scratch.resolve(name));
        rookery.succeed(
                "setup",
                "--addConnection=" + uri,
                "--connectionName=db",
                "--password=" + TestingServer.PASSWORD,
                "--addPaths=" + Files.createDirectories(scratch.resolve("dumps")));
        return rookery;
    }
}
