package dev.rookery.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A server program and what it says of itself.
 *
 * @param build the whole version token, such as {@code 10.11.19-MariaDB-0+deb12u1}
 */
record ServerBinary(Path path, Path basedir, Vendor vendor, Version version, String build) {
    static final List<String> NAMES = List.of("mariadbd", "mysqld");

    private static final List<String> FOLDERS =
            List.of("bin", "sbin", "libexec", "usr/sbin", "scripts", "sql", "client", "");
    private static final Pattern BUILD = Pattern.compile("\\bVer\\s+(\\d[\\w.+~-]*)");
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(30);

    static ServerBinary ask(Path binary, Cancellation cancellation) {
        try {
            Path folder = requireNonNull(binary.toRealPath().getParent());
            String answer = Helper.run(
                    Processes.plain(List.of(binary.toString(), "--no-defaults", "--version"), folder),
                    new Deadline(ANSWER_LIMIT),
                    cancellation);
            String build = BUILD.matcher(answer)
                    .results()
                    .map(found -> found.group(1))
                    .findFirst()
                    .orElse("");
            Version version = Version.leading(build)
                    .orElseThrow(() -> new RookeryException(
                            ErrorCode.INVALID_ARGUMENT,
                            binary + " is not a MariaDB or MySQL server: --version gives no server version.",
                            "Name a mariadbd or mysqld."));
            // The answer begins with the program's path, which may hold either name.
            boolean mariadb = answer.substring(answer.lastIndexOf(build))
                    .toLowerCase(Locale.ROOT)
                    .contains("mariadb");
            return new ServerBinary(
                    binary,
                    requireNonNullElse(folder.getParent(), folder),
                    mariadb ? Vendor.MARIADB : Vendor.MYSQL,
                    version,
                    build);
        } catch (IOException e) {
            throw RookeryException.io("run", binary, e);
        }
    }

    /** The first of the named programs that an installation holds. */
    static Optional<Path> findIn(Path installation, List<String> names) {
        return find(FOLDERS.stream().map(installation::resolve).toList(), names);
    }

    static Optional<Path> find(List<Path> folders, List<String> names) {
        return all(folders, names).findFirst();
    }

    static Stream<Path> all(List<Path> folders, List<String> names) {
        return names.stream()
                .flatMap(name ->
                        folders.stream().map(folder -> folder.resolve(Processes.WINDOWS ? name + ".exe" : name)))
                .filter(program -> Files.isRegularFile(program) && Files.isExecutable(program));
    }

    /** A server refuses to run as the system's root unless told to. */
    static List<String> userArguments() {
        return !Processes.WINDOWS && System.getProperty("user.name").equals("root")
                ? List.of("--user=root")
                : List.of();
    }

    @Override
    public String toString() {
        return vendor + " " + version;
    }
}
