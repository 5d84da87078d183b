package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.PathGuard;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a server from writing outside its sandbox. Its root can point a log at any file, and no option of MariaDB or
 * MySQL stops that, so the kernel does. Perl makes the system calls: Java cannot run code between fork and exec, and a
 * thread that restricted itself would pass that on to each pool thread that it started. Thread-safe.
 */
final class Confinement {
    private static final String PERL = "/usr/bin/perl";
    private static final Map<String, String> PRCTL = Map.of("amd64", "157", "aarch64", "167");

    private final Path home;
    private volatile @Nullable Boolean available;

    Confinement(Path home) {
        this.home = PathGuard.realPath(home);
    }

    /** The command as it is where the system has no means. */
    List<String> around(List<String> command, Instance instance) throws IOException {
        if (!isAvailable()) {
            return command;
        }
        List<Path> writable = new ArrayList<>(List.of(instance.path(), Path.of("/dev/null")));
        instance.socketFolder().ifPresent(writable::add);
        for (Path named : OptionFile.otherPaths(instance)) {
            placeFor(PathGuard.realPath(named)).ifPresent(writable::add);
        }
        return confined(command, writable);
    }

    /** Empty, or a sentence with a space before it. */
    String warning() throws IOException {
        return isAvailable()
                ? ""
                : " Warning: its root can write wherever Rookery's user can, as confining it takes Linux 5.19 with Landlock, and Perl.";
    }

    /** An option may give the start of several files' names, so it opens their folder, unless the home lies in that. */
    private Optional<Path> placeFor(Path named) {
        Path folder = Files.isDirectory(named) ? named : requireNonNull(named.getParent());
        if (folder.startsWith(home) || !Files.isDirectory(folder)) {
            return Optional.empty();
        }
        if (!home.startsWith(folder)) {
            return Optional.of(folder);
        }
        if (Files.isRegularFile(named)) {
            return Optional.of(named);
        }
        throw new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "An option names %s, but the server may not write in %s, which holds Rookery's home."
                        .formatted(named, folder),
                "Name a path in a folder of its own, in mariadbd_options or the sandbox's my.cnf.");
    }

    /** Before version 2 of Landlock, no file could move between two folders, as RENAME TABLE needs. */
    private boolean isAvailable() throws IOException {
        Boolean known = available;
        if (known == null) {
            known = System.getProperty("os.name").equals("Linux")
                    && PRCTL.containsKey(System.getProperty("os.arch"))
                    && Files.isExecutable(Path.of(PERL))
                    && Helper.run(
                                    Processes.plain(
                                            List.of(PERL, "-e", "print syscall(444, 0, 0, 1) >= 2"), Path.of("/")),
                                    new Deadline(Duration.ofMinutes(1)),
                                    new Cancellation())
                            .endsWith("1");
            available = known;
        }
        return known;
    }

    private static List<String> confined(List<String> command, List<Path> writable) throws IOException {
        try (InputStream script = requireNonNull(Confinement.class.getResourceAsStream("confine.pl"))) {
            List<String> result = new ArrayList<>(List.of(
                    PERL,
                    "-e",
                    new String(script.readAllBytes(), UTF_8),
                    requireNonNull(PRCTL.get(System.getProperty("os.arch")))));
            writable.stream().distinct().map(Path::toString).forEach(result::add);
            result.add("--");
            result.addAll(command);
            return result;
        }
    }
}
