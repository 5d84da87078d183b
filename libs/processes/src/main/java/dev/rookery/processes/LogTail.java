package dev.rookery.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The end of what a process wrote, for the error that reports its failure. */
public record LogTail(Path log, long start) {
    private static final int MOST_BYTES = 4096;
    private static final int MOST_LINES = 15;

    /** Leaves out what the log holds already. */
    public static LogTail fromNow(Path log) {
        return new LogTail(log, log.toFile().length());
    }

    public String read() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.max(start, Files.size(log) - MOST_BYTES));
            List<String> lines =
                    new String(in.readNBytes(MOST_BYTES), UTF_8).strip().lines().toList();
            return lines.isEmpty()
                    ? "(nothing)"
                    : String.join("\n", lines.subList(Math.max(0, lines.size() - MOST_LINES), lines.size()));
        } catch (IOException e) {
            return "(" + log + " cannot be read)";
        }
    }
}
