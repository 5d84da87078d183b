package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server program on a free loopback port, with its files in a temporary folder. The caller closes it. */
public final class ServerProcess implements AutoCloseable {
    private static final boolean ROOT = System.getProperty("user.name").equals("root");

    private final int port = TestPrograms.freePort();
    private final Path folder;
    private final boolean unprivileged;
    private final Map<String, String> environment = new HashMap<>();
    private List<String> command = List.of();
    private String readyLine = "";
    private @Nullable Process process;

    /** An unprivileged server runs as {@code nobody} if the tests run as root. */
    ServerProcess(boolean unprivileged) {
        this.unprivileged = unprivileged && ROOT;
        try {
            folder = Files.createTempDirectory("rookery-server");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    Path folder() {
        return folder;
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    ServerProcess withVariable(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    /** Runs a step of the set-up to its end, as the server's user. */
    void prepare(Object... words) {
        if (launch(asServer(words)).onExit().join().exitValue() != 0) {
            throw new IllegalStateException(words[0] + " failed:\n" + log());
        }
    }

    /** Starts the server, and waits until it logs {@code readyLine}. */
    ServerProcess serve(String readyLine, Object... words) {
        this.readyLine = readyLine;
        command = asServer(words);
        restart();
        return this;
    }

    List<ProcessHandle> children() {
        return process == null ? List.of() : process.descendants().toList();
    }

    /** Ends the server as a crash would. */
    public void kill() {
        if (process != null) {
            List<ProcessHandle> children = children();
            process.destroyForcibly().onExit().join();
            children.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Starts a killed server again, on the same port and data. */
    public void restart() {
        Process started = launch(command);
        process = started;
        await().atMost(Duration.ofMinutes(4))
                .pollInterval(Duration.ofMillis(50))
                .until(() -> !started.isAlive() || log().contains(readyLine));
        if (!started.isAlive()) {
            throw new IllegalStateException("The server did not start:\n" + log());
        }
    }

    @Override
    public void close() {
        kill();
        TestPrograms.deleteTree(folder);
    }

    private List<String> asServer(Object... words) {
        List<String> line = new ArrayList<>();
        if (unprivileged) {
            TestingRookery.finish(new ProcessBuilder("chown", "-R", "nobody", folder.toString()), "");
            line.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
        }
        Stream.of(words).map(Object::toString).forEach(line::add);
        return line;
    }

    private Process launch(List<String> line) {
        ProcessBuilder program = new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.to(folder.resolve("server.log").toFile()));
        program.environment().put("LC_ALL", "C.UTF-8");
        program.environment().putAll(environment);
        try {
            return program.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String log() {
        try {
            return Files.readString(folder.resolve("server.log"), ISO_8859_1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
