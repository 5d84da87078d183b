package dev.rookery.sandbox;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.LogTail;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Runs a short-lived program of a server installation. */
final class Helper {
    private Helper() {}

    /** Returns the end of its output. A failure, a timeout or a cancellation leaves none of its processes. */
    static String run(ProcessBuilder command, Deadline deadline, Cancellation cancellation) throws IOException {
        String name = command.command().getFirst();
        Path log = Files.createTempFile("rookery", ".log");
        try {
            Process process = command.redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            boolean ended;
            try {
                process.getOutputStream().close();
                ended = deadline.await(() -> !process.isAlive(), cancellation);
            } finally {
                end(process);
            }
            String output = new LogTail(log, 0).read();
            if (!ended) {
                throw new RookeryException(
                        ErrorCode.TIMED_OUT,
                        "%s did not finish in %d s. It wrote:\n%s\n".formatted(name, deadline.seconds(), output),
                        "Try again with a longer timeout.");
            }
            if (process.exitValue() != 0) {
                throw new RookeryException(
                        ErrorCode.IO_FAILED,
                        "%s failed with exit code %d. It wrote:\n%s\n".formatted(name, process.exitValue(), output),
                        "Correct what it reports, or choose another server.");
            }
            return output;
        } finally {
            Files.deleteIfExists(log);
        }
    }

    private static void end(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> family = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                    .toList();
            family.forEach(ProcessHandle::destroyForcibly);
            new Deadline(Duration.ofSeconds(10))
                    .await(() -> family.stream().allMatch(member -> Processes.hasEnded(member.pid())));
        }
    }
}
