package dev.rookery.processes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The end of what a process wrote, for the error that reports its failure. */
public record LogTail(Path log, long start) {
    private static final int MOST_BYTES = 64 * 1024;
    private static final int LAST_LINES = 6;
    private static final int MOST_ERRORS = 6;
    private static final int LONGEST_LINE = 1_000;

    /** Leaves out what the log holds already. */
    public static LogTail fromNow(Path log) {
        return new LogTail(log, log.toFile().length());
    }

    /** The last lines, after the first errors before them: a page of general advice often follows the cause. */
    public String read() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.max(start, Files.size(log) - MOST_BYTES));
            List<String> lines = new String(in.readNBytes(MOST_BYTES), UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .map(line -> line.substring(0, Math.min(line.length(), LONGEST_LINE)))
                    .toList();
            int tail = Math.max(0, lines.size() - LAST_LINES);
            Stream<String> causes = lines.subList(0, tail).stream()
                    .filter(line -> line.contains("ERROR") || line.contains("SEVERE"))
                    .limit(MOST_ERRORS);
            return lines.isEmpty()
                    ? "(nothing)"
                    : Stream.concat(causes, lines.subList(tail, lines.size()).stream())
                            .collect(Collectors.joining("\n"));
        } catch (IOException e) {
            return "(" + log + " cannot be read)";
        }
    }
}
