package dev.rookery.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.logging.LogManager;

/** The logging set-up of a service process: a line per record on stderr, and libraries only when they warn. */
public final class ServiceLog {
    private static final String SETTINGS = """
            handlers = java.util.logging.ConsoleHandler
            java.util.logging.ConsoleHandler.encoding = UTF-8
            java.util.logging.SimpleFormatter.format = %1$tFT%1$tT.%1$tL %4$s %5$s%6$s%n
            .level = WARNING
            org.glassfish.jersey.message.internal.MessagingBinders.level = SEVERE
            org.glassfish.jersey.server.wadl.level = SEVERE
            dev.rookery.level = INFO
            """;

    /** Called by {@link LogManager}. */
    public ServiceLog() throws IOException {
        LogManager.getLogManager().readConfiguration(new ByteArrayInputStream(SETTINGS.getBytes(UTF_8)));
    }
}
