package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.stream.Stream;

/** The checkout's scripts, and the one build that scripts/test made before the tests. */
final class Checkout {
    static final Path ROOT = TestPrograms.projectRoot();

    private Checkout() {}

    /** Builds only if the source has changed since. */
    static Path build() {
        return Path.of(output(command(ROOT.resolve("scripts/build"), "--jars")).strip());
    }

    static ProcessBuilder command(Object... words) {
        return new ProcessBuilder(Stream.of(words).map(String::valueOf).toList());
    }

    static ProcessBuilder with(Map<String, ?> variables, ProcessBuilder command) {
        variables.forEach((name, value) -> command.environment().put(name, value.toString()));
        return command;
    }

    static TestingRookery.Finished finish(ProcessBuilder command) {
        return TestingRookery.finish(command, "");
    }

    /** Of a command that must succeed. */
    static String output(ProcessBuilder command) {
        TestingRookery.Finished finished = finish(command);
        assertThat(finished.exitCode())
                .as("%s: %s", command.command(), finished)
                .isZero();
        return finished.out();
    }

    static Path script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
