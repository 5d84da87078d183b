package dev.rookery.testing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Where scripts/test installs the programs that tests need. A missing one fails the test. */
public final class TestPrograms {
    private TestPrograms() {}

    /**
     * The JVM arguments of a program in the launcher's build, whose start-up cache makes each start several times
     * cheaper. Empty unless the build is named as current, as scripts/test does; then the test's class path serves.
     */
    static Optional<Path> builtArguments(String program) {
        String build = System.getProperty("rookery.built", "");
        return build.isEmpty() ? Optional.empty() : Optional.of(Path.of(build, program + ".args"));
    }

    /** The top folder of the checkout. */
    public static Path projectRoot() {
        return Path.of(requireNonNull(System.getProperty("rookery.root"), "rookery.root is set by the Maven build"));
    }

    /** A file in the tools folder, such as {@code mysql-8.4/bin/mysqld}. */
    public static Path installed(String relativePath) {
        String folder =
                requireNonNullElse(System.getenv("ROOKERY_TOOLS"), System.getProperty("user.home") + "/.cache/rookery");
        Path program = Path.of(folder, relativePath);
        if (!Files.exists(program)) {
            throw new IllegalStateException(program + " is missing. Run scripts/test, which installs it.");
        }
        return program;
    }

    /** A program on the PATH or in /usr/sbin, where Debian puts servers. */
    public static Path onPath(String name) {
        return Stream.of((System.getenv("PATH") + File.pathSeparator + "/usr/sbin").split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalStateException(name + " is missing. Run scripts/test, which installs it."));
    }

    /** Sample data that others publish, such as {@code sakila}. The test is skipped where there is none. */
    public static Path sampleData(String name) {
        Path data = sampleDataPath(name);
        if (!Files.exists(data)) {
            System.err.println("Skipped: no " + name + " in the folder that ROOKERY_TEST_DATA names.");
        }
        assumeTrue(Files.exists(data), "needs the sample data " + name);
        return data;
    }

    /** Where it would be. */
    public static Path sampleDataPath(String name) {
        String folder = requireNonNullElse(System.getenv("ROOKERY_TEST_DATA"), "test-data");
        return projectRoot().resolve(folder).resolve(name).normalize();
    }

    public static void deleteTree(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
