package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.uri.TypedUri;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Connections come before paths and removals before additions. The first failure stops the run. */
@Command(description = "Chooses the connections and paths that agents may use. Without flags, it opens a menu.")
final class SetupCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Option(
            names = "--addConnection",
            paramLabel = "URI",
            description = "Stores a connection after a test login. Again: replaces its password.")
    private @Nullable String connection;

    @Option(names = "--connectionName", paramLabel = "NAME", description = "Its name. Default: its URI.")
    private @Nullable String name;

    @Mixin
    private ProfileFlags flags;

    @Mixin
    private PasswordFlags passwords;

    @Option(
            names = "--deleteConnections",
            paramLabel = "NAME",
            split = ",",
            description = "Removes connections, by name or URI.")
    private List<String> connectionsToDelete = new ArrayList<>();

    @Option(
            names = "--addPaths",
            paramLabel = "DIR",
            split = ",",
            description = "Lets tools use the files under these folders.")
    private List<String> pathsToAdd = new ArrayList<>();

    @Option(names = "--deletePaths", paramLabel = "DIR", split = ",", description = "Removes allowed paths.")
    private List<String> pathsToDelete = new ArrayList<>();

    @Mixin
    private StorageFlags storage;

    @Option(
            names = "--toolNameSeparator",
            paramLabel = "CHAR",
            description = "_ (default), . or - in listed tool names.")
    private @Nullable String separator;

    @Mixin
    private MasterPasswordFlags master;

    @Option(names = "--show", description = "Prints the configuration and changes nothing.")
    private boolean show;

    @Option(names = "--json", description = "With --show: as JSON.")
    private boolean json;

    @Mixin
    private UserFlags users;

    @Mixin
    private MigratorFlags migrator;

    @Override
    public void run() {
        if (master.apply(passwords)) {
            return;
        }
        checkFlags();
        users.apply(Home.fromEnvironment()).ifPresent(this::run);
    }

    private void run(Home home) {
        PrintWriter out = spec.commandLine().getOut();
        Setup setup = new Setup(home, out, passwords.terminal());
        if (json) {
            setup.showJson();
        } else if (show) {
            setup.show();
        } else if (changesSomething()) {
            applyChanges(setup);
            storage.apply(home, out);
            migrator.apply(home, out);
        } else {
            Optional<Terminal> terminal = passwords.terminal();
            Usage.require(
                    terminal.isPresent(),
                    "The menu needs a terminal.",
                    "Give flags instead; see `rookery setup --help`.");
            new SetupMenu(setup, terminal.orElseThrow(), out).run();
        }
    }

    private boolean changesSomething() {
        return connection != null
                || separator != null
                || storage.anyGiven()
                || migrator.anyGiven()
                || !connectionsToDelete.isEmpty()
                || !pathsToAdd.isEmpty()
                || !pathsToDelete.isEmpty();
    }

    private void checkFlags() {
        Usage.require(show || !json || users.printsKeys(), "--json goes with --show.", "Add --show.");
        Usage.require(!show || !changesSomething(), "--show cannot go with changes.", "Run them one after the other.");
        Usage.require(
                connection != null || (name == null && !flags.anyGiven() && !passwords.anyGiven()),
                "--connectionName, --env, --readOnly, --mask, --noVerify and the password flags go with --addConnection.",
                "Add it; an existing connection is updated.");
        Usage.requireProfileName(name);
        Usage.requireSeparator(separator);
        migrator.check(spec.commandLine().getParseResult().hasMatchedOption("--user"));
    }

    private void applyChanges(Setup setup) {
        // Read first, so that a mistyped URI or a missing password removes nothing.
        TypedUri typed = connection == null ? null : TypedUri.parse(connection);
        ProfileChange change = typed == null
                ? null
                : flags.safeguards(
                                setup.stored(typed.uri(), name),
                                typed.uri(),
                                spec.commandLine().getOut()::println)
                        .change(typed.uri(), passwords.read(typed), name);
        connectionsToDelete.forEach(setup::deleteConnection);
        if (change != null) {
            setup.addConnection(change, !flags.noVerify);
        }
        pathsToDelete.forEach(setup::deletePath);
        pathsToAdd.forEach(setup::addPath);
        if (separator != null) {
            setup.setToolNameSeparator(separator);
        }
    }
}
