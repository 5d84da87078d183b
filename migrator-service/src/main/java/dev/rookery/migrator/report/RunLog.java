package dev.rookery.migrator.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** run.log: a line for each message, with its time and level. Thread-safe. */
public final class RunLog {
    private static final int TAIL_CHARACTERS = 8000;

    private final Path file;

    public RunLog(Path out) {
        file = out.resolve("run.log");
    }

    public synchronized void add(MessageLevel level, String text) {
        try {
            Files.write(
                    file,
                    List.of(Ledger.now() + " " + level + " " + text.replaceAll("\\s*\\R\\s*", " ")),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw RookeryException.io("write", file, e);
        }
    }

    public String tail() {
        return tail(line -> true);
    }

    /** Those of an earlier attempt are history. */
    public String errorsSince(Instant start) {
        return tail(line -> line.matches("\\S+Z " + MessageLevel.ERROR + " .*")
                && !Instant.parse(line.substring(0, line.indexOf(' '))).isBefore(start.truncatedTo(ChronoUnit.MILLIS)));
    }

    private String tail(Predicate<String> wanted) {
        try {
            String text = !Files.exists(file)
                    ? ""
                    : new String(Files.readAllBytes(file), UTF_8)
                            .lines()
                            .filter(wanted)
                            .collect(Collectors.joining("\n"));
            return text.substring(Math.max(0, text.length() - TAIL_CHARACTERS));
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }
}
