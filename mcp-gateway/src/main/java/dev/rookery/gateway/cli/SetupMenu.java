package dev.rookery.gateway.cli;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.uri.TypedUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.stream.Stream;

/** {@code rookery setup} without flags. A failed step is reported, and the menu goes on. */
final class SetupMenu {
    private static final String CHOICES = """

              1  Add a connection      3  Allow a path
              2  Remove a connection   4  Remove a path      q  Quit
            """;

    private final Setup setup;
    private final Terminal terminal;
    private final PrintWriter out;

    SetupMenu(Setup setup, Terminal terminal, PrintWriter out) {
        this.setup = setup;
        this.terminal = terminal;
        this.out = out;
    }

    void run() {
        while (true) {
            setup.show();
            out.println(CHOICES);
            String choice = terminal.line("Choice").orElse("q");
            if (choice.equalsIgnoreCase("q")) {
                return;
            }
            try {
                step(choice);
            } catch (RookeryException e) {
                out.println(e.getMessage());
            }
            out.println();
        }
    }

    private void step(String choice) {
        switch (choice) {
            case "1" -> addConnection();
            case "2" -> setup.deleteConnection(terminal.ask("Name or URI"));
            case "3" -> setup.addPath(terminal.ask("Folder"));
            case "4" -> setup.deletePath(terminal.ask("Folder"));
            default -> out.println("Type 1, 2, 3, 4 or q.");
        }
    }

    private void addConnection() {
        TypedUri typed = TypedUri.parse(terminal.ask("URI (user@host:port/schema, or sqlite:///file.db)"));
        Secret password = typed.password() != null
                ? typed.password()
                : Setup.needsPassword(typed.uri()) ? terminal.password(typed.uri()) : Secret.EMPTY;
        String name = terminal.ask("Name (Enter for the default)");
        String env = terminal.ask("Environment: development, staging or production (Enter for the default)");
        String readOnly = terminal.ask("Read-only? y or n (Enter for the default)");
        Usage.require(readOnly.matches("(?i)|y|yes|n|no"), "That is neither y nor n.", "Nothing was stored.");
        setup.addConnection(
                new ProfileChange(
                        typed.uri(),
                        password,
                        name.isEmpty() ? null : name,
                        env.isEmpty() ? null : environment(env),
                        readOnly.isEmpty() ? null : readOnly.matches("(?i)y.*")),
                true);
    }

    private static Environment environment(String typed) {
        return Stream.of(Environment.values())
                .filter(env -> env.label().startsWith(typed.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.INVALID_ARGUMENT, "That is not an environment.", "Nothing was stored."));
    }
}
