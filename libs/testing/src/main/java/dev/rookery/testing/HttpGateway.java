package dev.rookery.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;

/** A gateway that serves HTTP on loopback. */
public final class HttpGateway extends RunningProgram {
    private static final Pattern SERVING = Pattern.compile("Serving MCP at (\\S+) ");

    private final URI url;
    private final Path home;

    HttpGateway(ProcessBuilder program, Path home) {
        super(program);
        this.home = home;
        await().atMost(Duration.ofMinutes(4))
                .until(() -> SERVING.matcher(log()).find() || !process().isAlive());
        url = SERVING.matcher(log())
                .results()
                .map(match -> URI.create(match.group(1)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The gateway did not start: " + log()));
    }

    public URI url() {
        return url;
    }

    /** The value of the Authorization header. */
    public String authorization() {
        try {
            return "Bearer " + Files.readString(home.resolve("http.token")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
