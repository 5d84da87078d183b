package dev.rookery.gateway.cli;

import dev.rookery.access.Secret;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.Console;
import java.util.Optional;

/** Questions to the person at the terminal. */
record Terminal(Console console) {
    /** Empty when input or output is redirected. */
    @SuppressWarnings("SystemConsoleNull") // The launcher selects the console that is null then.
    static Optional<Terminal> attached() {
        return Optional.ofNullable(System.console()).map(Terminal::new);
    }

    /** Empty at the end of the input. */
    Optional<String> line(String prompt) {
        return Optional.ofNullable(console.readLine("%s: ", prompt)).map(String::strip);
    }

    String ask(String prompt) {
        return line(prompt).orElseThrow(Terminal::inputEnded);
    }

    Secret password(ConnectionUri uri) {
        return secret((uri.kind() == DatabaseKind.REDASH ? "API key for " : "Password for ") + uri);
    }

    void say(String text) {
        console.printf("%s%n", text);
    }

    Secret secret(String prompt) {
        char[] typed = console.readPassword("%s: ", prompt);
        if (typed == null) {
            throw inputEnded();
        }
        return new Secret(new String(typed));
    }

    private static RookeryException inputEnded() {
        return new RookeryException(ErrorCode.CANCELLED, "The input ended.", "This step changed nothing.");
    }
}
