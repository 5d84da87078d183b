package dev.rookery.bench;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Each service of the launcher's build as a process of its own, as containers run them. */
final class ServiceProcesses implements AutoCloseable {
    private static final Map<String, String> MAINS = new TreeMap<>(Map.of(
            "sandbox-service", "dev.rookery.sandbox.SandboxMain",
            "schema-service", "dev.rookery.schema.SchemaMain",
            "sql-service", "dev.rookery.sqlservice.SqlMain",
            "utility-worker", "dev.rookery.worker.WorkerMain"));

    private final TestingRookery base;
    private final Map<String, Integer> ports = new TreeMap<>();
    private final Map<String, RunningProgram> running = new ConcurrentHashMap<>();

    ServiceProcesses(TestingRookery rookery) {
        base = rookery;
        names().forEach(name -> ports.put(name, TestPrograms.freePort()));
        names().forEach(this::start);
    }

    static List<String> names() {
        return List.copyOf(MAINS.keySet());
    }

    /** The command whose gateways call these processes. */
    TestingRookery rookery() {
        TestingRookery rookery = base;
        for (Map.Entry<String, Integer> port : ports.entrySet()) {
            rookery = rookery.withVariable(
                    "ROOKERY_" + port.getKey().toUpperCase(Locale.ROOT).replace('-', '_') + "_URL",
                    "http://127.0.0.1:" + port.getValue());
        }
        return rookery;
    }

    Process process(String name) {
        return requireNonNull(running.get(name)).process();
    }

    /** Starts it, in place of one that has been killed. */
    void start(String name) {
        try {
            Path build = Path.of(Files.readAllLines(TestPrograms.projectRoot().resolve(".build/current"))
                    .getFirst());
            List<String> command = List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "@" + build.resolve("programs/" + name + ".options"),
                    "-cp",
                    Files.readAllLines(build.resolve("programs/" + name + ".jars")).stream()
                            .map(jar -> build.resolve("lib").resolve(jar).toString())
                            .collect(Collectors.joining(File.pathSeparator)),
                    requireNonNull(MAINS.get(name)));
            RunningProgram program = new RunningProgram(
                    new TestingRookery(command, base.home(), rookery().environment())
                            .withVariable("SERVER_PORT", String.valueOf(ports.get(name)))
                            .process());
            RunningProgram earlier = running.put(name, program);
            if (earlier != null) {
                earlier.close();
            }
            await().atMost(Duration.ofMinutes(2)).until(() -> program.log().contains("Listening on port"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        running.values().forEach(RunningProgram::close);
    }
}
