package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs scripts with the {@code mariadb} program, which shares no code with Rookery. */
public final class MariaDbClient {
    private MariaDbClient() {}

    /** The program, and the arguments that log it in. */
    public static List<String> command(String program, TestingServer server) {
        return new ArrayList<>(List.of(
                TestPrograms.onPath(program).toString(),
                "--no-defaults",
                "--host=127.0.0.1",
                "--port=" + server.port(),
                "--user=" + TestingServer.USER,
                "--password=" + TestingServer.PASSWORD,
                "--default-character-set=utf8mb4"));
    }

    public static void run(TestingServer server, String script) {
        run(server, script.getBytes(UTF_8));
    }

    public static void run(TestingServer server, byte[] script) {
        List<String> command = command("mariadb", server);
        command.addAll(List.of("--comments", "--binary-mode"));
        try {
            Path input = Files.write(Files.createTempFile("rookery-script", ".sql"), script);
            Process client = new ProcessBuilder(command)
                    .redirectInput(input.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(client.getInputStream().readAllBytes(), UTF_8);
            Files.delete(input);
            if (client.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
