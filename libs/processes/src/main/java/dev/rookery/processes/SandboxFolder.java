package dev.rookery.processes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;

/** The folder of one sandbox, named after its port, and the server process that belongs to it. */
public record SandboxFolder(Path path) {
    public int port() {
        return Integer.parseInt(path.getFileName().toString());
    }

    public Path optionFile() {
        return path.resolve("my.cnf");
    }

    public Path pidFile() {
        return path.resolve(path.getFileName() + ".pid");
    }

    /** The server's first argument, by which it is known again. */
    public String optionFileArgument() {
        return "--defaults-file=" + optionFile();
    }

    public boolean holdsSandbox() {
        return Files.isRegularFile(optionFile()) && !Files.isSymbolicLink(path);
    }

    /** The running server. A pid that has passed to another process gives nothing. */
    public Optional<ProcessHandle> server() {
        try {
            Instant recorded = Files.getLastModifiedTime(pidFile()).toInstant();
            String pid = Files.readString(pidFile(), ISO_8859_1).strip();
            return pid.matches("[1-9]\\d{0,8}")
                    ? ProcessHandle.of(Long.parseLong(pid)).filter(process -> isServer(process.info(), recorded))
                    : Optional.empty();
        } catch (NoSuchFileException stopped) {
            return Optional.empty();
        } catch (IOException e) {
            throw RookeryException.io("read", pidFile(), e);
        }
    }

    private boolean isServer(ProcessHandle.Info process, Instant recorded) {
        if (Processes.WINDOWS) {
            // Windows does not tell a process's arguments. One that is older than the pid file is the one it meant.
            return process.startInstant()
                    .filter(start -> !start.isAfter(recorded))
                    .isPresent();
        }
        return process.commandLine()
                .filter(line -> (line + " ").contains(" " + optionFileArgument() + " "))
                .isPresent();
    }
}
