package dev.rookery.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.Secret;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.TypedUri;
import dev.rookery.contracts.RookeryException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The ways to give a connection's password. */
final class PasswordFlags {
    @Option(
            names = "--password",
            paramLabel = "TEXT",
            description = "The password. Other users can see arguments, so prefer the next two.")
    private @Nullable String password;

    @Option(
            names = "--passwordEnv",
            paramLabel = "NAME",
            description = "The environment variable that holds the password.")
    private @Nullable String variable;

    @Option(names = "--passwordStdin", description = "Takes the password from the first line of standard input.")
    private boolean fromStdin;

    @Option(names = "--nonInteractive", description = "Never prompts: a missing password is an error.")
    private boolean nonInteractive;

    boolean anyGiven() {
        return password != null || variable != null || fromStdin;
    }

    Optional<Terminal> terminal() {
        return nonInteractive ? Optional.empty() : Terminal.attached();
    }

    /** Asks only where such a URI usually has one. */
    Secret read(TypedUri typed) {
        return given(typed.password())
                .orElseGet(() -> Setup.needsPassword(typed.uri()) ? ask(typed.uri()) : Secret.EMPTY);
    }

    Secret readAnew(TypedUri typed) {
        return given(typed.password()).orElseGet(() -> ask(typed.uri()));
    }

    /** From the URI or a flag. */
    Optional<Secret> given(@Nullable Secret inUri) {
        long sources = Stream.of(inUri != null, password != null, variable != null, fromStdin)
                .filter(given -> given)
                .count();
        Usage.require(
                sources <= 1,
                "The password is given more than once.",
                "Use one of the URI, --password, --passwordEnv and --passwordStdin.");
        if (variable != null) {
            Usage.require(
                    System.getenv(variable) != null, "The variable " + variable + " is not set.", "Export it first.");
            return Optional.of(new Secret(System.getenv(variable)));
        }
        return fromStdin
                ? Optional.of(firstLine())
                : Optional.ofNullable(password == null ? inUri : new Secret(password));
    }

    private Secret ask(ConnectionUri uri) {
        Usage.require(
                terminal().isPresent(),
                "No password was given.",
                "Use --passwordStdin or --passwordEnv=NAME, or --password= for an empty one.");
        return terminal().orElseThrow().password(uri);
    }

    private static Secret firstLine() {
        Usage.require(
                Terminal.attached().isEmpty(),
                "--passwordStdin would show the password on this terminal.",
                "Pipe it in, or leave the flag out to be asked.");
        try {
            String line = new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
            Usage.require(line != null, "Standard input is empty.", "Pipe the password in.");
            return new Secret(requireNonNull(line));
        } catch (IOException e) {
            throw RookeryException.io("read", Path.of("standard input"), e);
        }
    }
}
