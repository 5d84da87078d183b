package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A process whose standard error is kept. Closing ends it. */
public class RunningProgram implements AutoCloseable {
    private final Path logFile;
    private final Process process;

    public RunningProgram(ProcessBuilder program) {
        try {
            logFile = Files.createTempFile("rookery-test", ".log");
            process = program.redirectError(logFile.toFile()).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public final Process process() {
        return process;
    }

    /** Standard error so far. */
    public final String log() {
        try {
            return new String(Files.readAllBytes(logFile), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public final void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().destroyForcibly();
        logFile.toFile().delete();
    }
}
