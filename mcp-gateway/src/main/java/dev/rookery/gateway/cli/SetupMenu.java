package dev.rookery.gateway.cli;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.TypedUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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
        String name = answer("Name").orElse(null);
        Environment env = answer("Environment: development, staging or production")
                .map(SetupMenu::environment)
                .orElse(null);
        Boolean readOnly = answer("Read-only? y or n").map(SetupMenu::isYes).orElse(null);
        Usage.requireProfileName(name);
        Optional<Profile> stored = setup.stored(typed.uri(), name);
        Environment inForce = env != null ? env : stored.map(Profile::env).orElse(Environment.DEVELOPMENT);
        MaskRules rules = stored.map(Profile::mask).orElse(MaskRules.NONE);
        MaskRules mask = inForce != Environment.DEVELOPMENT && rules.isEmpty() ? offerMasking(rules) : null;
        setup.addConnection(
                new Safeguards(env, readOnly, mask).over(stored, typed.uri()).change(typed.uri(), password, name),
                true);
    }

    private @Nullable MaskRules offerMasking(MaskRules stored) {
        out.println("The default mask rules are " + String.join(", ", MaskRules.DEFAULT.entries()));
        String typed = answer("Mask them? y, n, or a list such as default,iban").orElse("y");
        if (typed.matches("(?i)n|no|none")) {
            return null;
        }
        return MaskFlags.read(typed.matches("(?i)y|yes") ? "default" : typed, stored, out::println);
    }

    private Optional<String> answer(String question) {
        return Optional.of(terminal.ask(question + " (Enter for the default)")).filter(typed -> !typed.isEmpty());
    }

    private static boolean isYes(String typed) {
        Usage.require(typed.matches("(?i)y|yes|n|no"), "That is neither y nor n.", "Nothing was stored.");
        return typed.matches("(?i)y.*");
    }

    private static Environment environment(String typed) {
        return Stream.of(Environment.values())
                .filter(env -> env.label().startsWith(typed.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.INVALID_ARGUMENT, "That is not an environment.", "Nothing was stored."));
    }
}
