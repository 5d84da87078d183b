package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code rookery} command as a real process, on a home of the test's own. */
public record TestingRookery(List<String> command, Path home, Map<String, String> environment) {
    /** How a command ended. */
    public record Finished(int exitCode, String out, String err) {}

    /** Runs the classes under test, in a far time zone. The gateway must be on the test's class path. */
    public static TestingRookery in(Path home) {
        List<String> java = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        java.addAll(TestPrograms.builtArguments("gateway")
                .map(file -> List.of("@" + file))
                .orElse(List.of(
                        "-XX:+UseSerialGC",
                        "-Djdk.console=java.base",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"))));
        java.addAll(List.of(
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-Duser.timezone=Pacific/Kiritimati",
                "dev.rookery.gateway.cli.Main"));
        return new TestingRookery(List.copyOf(java), home, Map.of());
    }

    /** Runs the checkout's launcher, as users do. It builds first if it must. */
    public static TestingRookery launcher(Path home) {
        return new TestingRookery(
                List.of(TestPrograms.projectRoot().resolve("rookery").toString()), home, Map.of());
    }

    public TestingRookery withVariable(String name, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(name, value);
        return new TestingRookery(command, home, more);
    }

    public ProcessBuilder process(String... arguments) {
        ProcessBuilder process = new ProcessBuilder(
                Stream.concat(command.stream(), Stream.of(arguments)).toList());
        process.environment().put("ROOKERY_HOME", home.toString());
        process.environment().put("LC_ALL", "C.UTF-8");
        process.environment().putAll(environment);
        return process;
    }

    public Finished run(String... arguments) {
        return finish(process(arguments), "");
    }

    /** Runs a command that must succeed, and returns its standard output. */
    public String succeed(String... arguments) {
        Finished finished = run(arguments);
        if (finished.exitCode() != 0) {
            throw new AssertionError("rookery " + String.join(" ", arguments) + " failed: " + finished);
        }
        return finished.out();
    }

    /** Starts a gateway on stdio and completes the handshake. The caller closes it. */
    public StdioClient stdio(String... flags) {
        StdioClient client = spawn(flags);
        client.initialize(Map.of());
        return client;
    }

    /** Starts a gateway on stdio and sends it nothing. */
    public StdioClient spawn(String... flags) {
        return new StdioClient(process(Stream.concat(Stream.of("start-server", "--transport=stdio"), Stream.of(flags))
                .toArray(String[]::new)));
    }

    /** Starts a gateway on HTTP, on a free port. The caller closes it. */
    public HttpGateway http(String... flags) {
        return new HttpGateway(
                process(Stream.concat(Stream.of("start-server", "--port=0"), Stream.of(flags))
                        .toArray(String[]::new)),
                home);
    }

    /** Runs any program to its end, with the given standard input. */
    public static Finished finish(ProcessBuilder program, String input) {
        try (RunningProgram running = new RunningProgram(program)) {
            try (OutputStream stdin = running.process().getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            String out = new String(running.process().getInputStream().readAllBytes(), UTF_8);
            return new Finished(running.process().onExit().join().exitValue(), out, running.log());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
