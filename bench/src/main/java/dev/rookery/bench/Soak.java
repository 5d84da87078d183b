package dev.rookery.bench;

import dev.rookery.testing.HttpGateway;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * 64 HTTP clients, while each service and the database are killed and restarted in turn. The last three tenths have no
 * outage, so that growth would show in the services too.
 */
final class Soak implements Section {
    private static final int CLIENTS = 64;
    private static final int ROUNDS = 10;
    private static final int ROUNDS_WITH_OUTAGES = 7;
    private static final Duration ROUND = Duration.ofSeconds(Long.getLong("rookery.soak.seconds", 600) / ROUNDS);
    private static final String DATABASE = "database";

    private final SoakLog log = new SoakLog();

    @Override
    public void run(Path scratch) throws Exception {
        Path files = Files.createDirectory(scratch.resolve("files"));
        TestingRookery rookery = SandboxBench.withServerOnPath(scratch);
        try (TestingServer server =
                TestingServer.start(TestingServer.Vendor.MARIADB, "--innodb-flush-log-at-trx-commit=1")) {
            server.execute(
                    "CREATE DATABASE shop",
                    "CREATE TABLE shop.items (id INT PRIMARY KEY) SELECT seq id, HEX(CONCAT('item ', seq)) name FROM shop.seq_1_to_"
                            + SoakClient.ITEMS,
                    "CREATE DATABASE books",
                    "CREATE TABLE books.debit (client INT, step INT, PRIMARY KEY (client, step))",
                    "CREATE TABLE books.credit LIKE books.debit");
            rookery.succeed(
                    "setup",
                    "--addConnection=" + server.uri(),
                    "--connectionName=db",
                    "--password=" + TestingServer.PASSWORD,
                    "--addPaths=" + files);
            try (ServiceProcesses services = new ServiceProcesses(rookery);
                    HttpGateway gateway = services.rookery().http("--maxConnections=" + (CLIENTS + 8))) {
                Agent author = new HttpAgent(gateway);
                author.call("msm_create_project", "schema_name", "app", "target_path", files)
                        .ok();
                author.call(
                                "msm_prepare_release",
                                "version",
                                "1.0.0",
                                "schema_project_path",
                                files.resolve("app.msm.project"))
                        .ok();
                List<SoakClient> clients = IntStream.range(0, CLIENTS)
                        .mapToObj(number -> new SoakClient(number, new HttpAgent(gateway), log, files))
                        .toList();
                drive(clients, server, services, gateway);
                audit(clients, server);
            }
        }
        log.conclude();
    }

    private void drive(List<SoakClient> clients, TestingServer server, ServiceProcesses services, HttpGateway gateway)
            throws Exception {
        List<String> victims = Stream.concat(ServiceProcesses.names().stream(), Stream.of(DATABASE))
                .toList();
        AtomicBoolean going = new AtomicBoolean(true);
        Report.header(
                List.of("Round", "Killed", "Gateway: heap, threads, files", "Services together", "Server connections"));
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> work = clients.stream()
                    .<Future<?>>map(client -> threads.submit(() -> client.run(going::get)))
                    .toList();
            try {
                for (int round = 0; round < ROUNDS; round++) {
                    long start = System.nanoTime();
                    List<String> killed = new ArrayList<>();
                    for (int turn = 0; turn < 2 && round < ROUNDS_WITH_OUTAGES; turn++) {
                        sleepUntil(start + ROUND.toNanos() * (1 + 4 * turn) / 10);
                        killed.add(victims.get((2 * round + turn) % victims.size()));
                        restart(killed.getLast(), server, services);
                    }
                    sleepUntil(start + ROUND.toNanos());
                    Report.row(List.of(
                            Integer.toString(round + 1),
                            String.join(", ", killed),
                            Footprint.of(gateway.process()).toString(),
                            ServiceProcesses.names().stream()
                                    .map(name -> Footprint.of(services.process(name)))
                                    .reduce(Footprint::plus)
                                    .orElseThrow()
                                    .toString(),
                            server.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST")));
                }
            } finally {
                going.set(false);
            }
            // A call that hung has thrown.
            for (Future<?> client : work) {
                client.get();
            }
        }
    }

    private void restart(String victim, TestingServer server, ServiceProcesses services) throws IOException {
        log.outage(true);
        if (victim.equals(DATABASE)) {
            server.kill();
            server.restart();
        } else {
            services.process(victim).destroyForcibly().onExit().join();
            services.start(victim);
        }
        log.outage(false);
    }

    /** Each write that was acknowledged is there, and no transaction is there by half. */
    private void audit(List<SoakClient> clients, TestingServer server) {
        Set<String> debits = Set.copyOf(server.column("SELECT CONCAT(client, ' ', step) FROM books.debit"));
        if (!debits.equals(Set.copyOf(server.column("SELECT CONCAT(client, ' ', step) FROM books.credit")))) {
            log.fault("Half a transaction was committed");
        }
        for (int client = 0; client < clients.size(); client++) {
            for (int step : clients.get(client).written()) {
                if (!debits.contains(client + " " + step)) {
                    log.fault("An acknowledged write is missing");
                }
            }
        }
    }

    private static void sleepUntil(long nanos) throws InterruptedException {
        Thread.sleep(Duration.ofNanos(Math.max(0, nanos - System.nanoTime())));
    }
}
