package dev.rookery.gateway.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.temporal.ChronoUnit;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** One line per event, on standard error: standard output may be carrying MCP. */
final class StderrLog extends Formatter {
    // Held here because the log manager forgets the level of a logger that nobody holds.
    private static final Logger OURS = Logger.getLogger("dev.rookery");

    private StderrLog() {}

    static void install() {
        LogManager.getLogManager().reset();
        ConsoleHandler handler = new ConsoleHandler();
        handler.setFormatter(new StderrLog());
        // Libraries quote requests and SQL in their messages, so only Rookery's own are shown.
        OURS.addHandler(handler);
        OURS.setLevel(Level.INFO);
        Logger.getLogger("").setLevel(Level.OFF);
    }

    /** For a command that draws on the terminal. */
    static void showOnlyWarnings() {
        OURS.setLevel(Level.WARNING);
    }

    /** For a command that reports each failure itself. */
    static void showNothing() {
        OURS.setLevel(Level.SEVERE);
    }

    @Override
    public String format(LogRecord event) {
        StringWriter line = new StringWriter();
        line.append(event.getInstant().truncatedTo(ChronoUnit.MILLIS).toString())
                .append(' ')
                .append(event.getLevel().getName())
                .append(' ')
                .append(String.valueOf(event.getMessage()).replace('\n', ' '))
                .append('\n');
        if (event.getThrown() != null) {
            event.getThrown().printStackTrace(new PrintWriter(line));
        }
        return line.toString();
    }
}
