package dev.rookery.testing;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * A home whose gateways can reach the services on the test's class path, in either packaging. Closing ends every
 * service process, and every sandbox that is still running under the folder.
 */
public final class TestingServices implements AutoCloseable {
    private static final List<String> JVM_OPTIONS = List.of(
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Xmx512m",
            "-Duser.timezone=Pacific/Marquesas",
            "--enable-native-access=ALL-UNNAMED");

    private final Path folder;
    private final Optional<Path> built;
    private final List<RunningProgram> separate = new ArrayList<>();
    private TestingRookery rookery;

    /** Gateways start the service host, as they do for users. The home is made in {@code folder}. */
    public TestingServices(Path folder, String... hostOptions) {
        this(folder, TestPrograms.builtArguments("service-host"), hostOptions);
    }

    private TestingServices(Path folder, Optional<Path> built, String... hostOptions) {
        this.folder = folder;
        this.built = built;
        rookery = ofBuild("build", hostOptions);
    }

    /** For a test with a service of its own, which the launcher's build lacks. */
    public static TestingServices ofClassPath(Path folder) {
        return new TestingServices(folder, Optional.empty());
    }

    public TestingRookery rookery() {
        return rookery;
    }

    /** The command on the same home, as another build would be, with JVM options for its host. */
    public TestingRookery ofBuild(String name, String... hostOptions) {
        Path build = folder.resolve(name);
        List<String> arguments = new ArrayList<>(JVM_OPTIONS);
        arguments.addAll(List.of(hostOptions));
        try {

            arguments.addAll(
                    0,
                    built.isPresent()
                            ? Files.readAllLines(built.get())
                            : List.of("-cp \""
                                    + System.getProperty("java.class.path").replace("\\", "\\\\") + "\""));
            Files.write(Files.createDirectories(build).resolve("service-host.args"), arguments);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        TestingRookery plain = TestingRookery.in(folder.resolve("home"));
        List<String> command = new ArrayList<>(plain.command());
        command.add(1, "-Drookery.build=" + build);
        return new TestingRookery(command, plain.home(), plain.environment());
    }

    /** Runs a service as a process of its own, as a container does. Gateways started afterwards call that one. */
    public RunningProgram runSeparately(String service, Class<?> main, Map<String, String> environment) {
        int port = TestPrograms.freePort();
        List<String> command = new ArrayList<>(List.of(rookery.command().getFirst()));
        command.addAll(JVM_OPTIONS);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        RunningProgram program = new RunningProgram(new TestingRookery(command, rookery.home(), environment)
                .withVariable("SERVER_PORT", Integer.toString(port))
                .process());
        separate.add(program);
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !program.process().isAlive() || program.log().contains("Listening on port"));
        if (!program.process().isAlive()) {
            throw new IllegalStateException(service + " did not start:\n" + program.log());
        }
        rookery = rookery.withVariable(
                "ROOKERY_" + service.toUpperCase(Locale.ROOT).replace('-', '_') + "_URL", "http://127.0.0.1:" + port);
        return program;
    }

    /** The service hosts that run from this test's builds. */
    public List<ProcessHandle> hosts() {
        return startedWith(" @" + folder + File.separator);
    }

    /** Sends a signal, such as {@code STOP}, to a process of the test's own. */
    public static void signal(String name, long pid) {
        ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid);
        if (TestingRookery.finish(kill, "").exitCode() != 0) {
            throw new IllegalStateException("No process " + pid);
        }
    }

    /** What the services have logged, in either packaging. */
    public String log() {
        Path hostLog = rookery.home().resolve("service-host.log");
        try {
            return (Files.exists(hostLog) ? Files.readString(hostLog) : "")
                    + separate.stream().map(RunningProgram::log).collect(Collectors.joining());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The sandbox servers whose files lie under this test's folder. */
    public List<ProcessHandle> sandboxServers() {
        try {
            return startedWith(" --defaults-file=" + folder.toRealPath() + File.separator);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            separate.forEach(RunningProgram::close);
            end(this::hosts);
        } finally {
            end(this::sandboxServers);
        }
    }

    private static void end(Supplier<List<ProcessHandle>> processes) {
        processes.get().forEach(ProcessHandle::destroyForcibly);
        await().pollInterval(Duration.ofMillis(10)).until(() -> processes.get().isEmpty());
    }

    private static List<ProcessHandle> startedWith(String argument) {
        return ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").contains(argument))
                .toList();
    }
}
