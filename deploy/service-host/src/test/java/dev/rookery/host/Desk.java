package dev.rookery.host;

import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** An agent on stdio with every service, the connections {@code demo} and {@code db}, and the allowed folder {@code files}. */
record Desk(TestingServices services, StdioClient agent, Path files) implements AutoCloseable {
    /** @param uri of {@code db}, a {@link TestingServer} */
    static Desk in(Path folder, String uri) throws IOException {
        Path files = Files.createDirectory(folder.toRealPath().resolve("files"));
        TestingServices services = new TestingServices(folder);
        services.rookery()
                .succeed(
                        "setup",
                        "--addConnection=" + uri,
                        "--connectionName=db",
                        "--password=" + TestingServer.PASSWORD,
                        "--addPaths=" + files);
        return new Desk(services, services.rookery().stdio("--demo"), files);
    }

    @Override
    public void close() {
        try (services) {
            agent.close();
        }
    }
}
