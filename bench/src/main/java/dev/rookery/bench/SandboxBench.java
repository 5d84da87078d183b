package dev.rookery.bench;

import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** sandbox.deploy beside installing and starting a server by hand, and the call that starts the service host. */
final class SandboxBench implements Section {
    private static final int RUNS = 11;
    private static final String PASSWORD = "bench";

    @Override
    public void run(Path scratch) throws Exception {
        TestingRookery rookery = withServerOnPath(scratch);
        try {
            Samples firstCall = firstCalls(rookery);
            Samples byHand = new Samples();
            Samples deploys = new Samples();
            double firstDeploy;
            try (WireClient client = open(rookery)) {
                client.call("sandbox_list_instances", Map.of());
                firstDeploy = deploy(client) / 1e6;
                for (int run = 0; run < RUNS; run++) {
                    byHand.add(installAndStart(scratch.resolve("by-hand"), port -> {}));
                    deploys.add(deploy(client));
                }
            }
            Report.header(List.of("Work", "Rookery", "mariadb-install-db and start", "By hand ÷ Rookery"));
            row("sandbox.deploy", deploys.medianMillis(), byHand.medianMillis());
            row("The first deploy, which makes the template (one run)", firstDeploy, byHand.medianMillis());
            Report.row(
                    List.of("The call that starts the service host", Report.millis(firstCall.medianMillis()), "", ""));
        } finally {
            rookery.succeed("stop");
        }
    }

    private static Samples firstCalls(TestingRookery rookery) throws IOException {
        Samples samples = new Samples();
        for (int run = 0; run < RUNS; run++) {
            try (WireClient client = open(rookery)) {
                samples.add(client.call("sandbox_list_instances", Map.of()));
                client.replyText();
            }
            if (!rookery.succeed("stop").contains("has ended")) {
                throw new IllegalStateException("The call started no host");
            }
        }
        return samples;
    }

    static TestingRookery withServerOnPath(Path scratch) {
        return TestingRookery.launcher(scratch.resolve("home"))
                .withVariable(
                        "PATH",
                        TestPrograms.onPath("mariadbd").getParent() + File.pathSeparator + System.getenv("PATH"));
    }

    static void remove(WireClient client, int port) throws IOException {
        for (String tool : List.of("sandbox_kill", "sandbox_delete")) {
            client.call(tool, Map.of("port", port));
            client.replyText();
        }
    }

    static Connection login(int port, String password) throws SQLException {
        return DriverManager.getConnection("jdbc:mariadb://127.0.0.1:" + port + "/?sslMode=disable", "root", password);
    }

    static WireClient open(TestingRookery rookery) throws IOException {
        WireClient client = new WireClient(rookery.process("start-server", "--transport=stdio"));
        client.open();
        return client;
    }

    private static long deploy(WireClient client) throws IOException {
        int port = TestPrograms.freePort();
        long nanos = client.call("sandbox_deploy", Map.of("port", port, "password", PASSWORD));
        client.replyText();
        boolean answers = admits(port, PASSWORD);
        remove(client, port);
        if (!answers) {
            throw new IllegalStateException("The sandbox took no login");
        }
        return nanos;
    }

    /** The least that gives a server to log in to: default options, and root without a password. */
    static long installAndStart(Path data, IntConsumer withPort) throws Exception {
        Path server = TestPrograms.onPath("mariadbd");
        int port = TestPrograms.freePort();
        String user = "--user=" + System.getProperty("user.name");
        long start = System.nanoTime();
        TestingRookery.finish(
                new ProcessBuilder(
                        "mariadb-install-db",
                        "--no-defaults",
                        "--datadir=" + data,
                        "--auth-root-authentication-method=normal",
                        "--skip-test-db"),
                "");
        try (RunningProgram running = new RunningProgram(new ProcessBuilder(
                server.toString(),
                "--no-defaults",
                user,
                "--datadir=" + data,
                "--socket=" + data.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--port=" + port))) {
            while (!admits(port, "")) {
                if (!running.process().isAlive()) {
                    throw new IllegalStateException(running.log());
                }
                Thread.sleep(2);
            }
            withPort.accept(port);
            return System.nanoTime() - start;
        } finally {
            TestPrograms.deleteTree(data);
        }
    }

    private static boolean admits(int port, String password) {
        try (Connection connection = login(port, password)) {
            return !connection.isClosed();
        } catch (SQLException notYet) {
            return false;
        }
    }

    private static void row(String work, double ours, double theirs) {
        Report.row(List.of(work, Report.millis(ours), Report.millis(theirs), Report.ratio(theirs, ours)));
    }
}
