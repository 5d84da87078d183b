package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of {@code rookery setup} for the mode and the users. They take effect before its other flags. */
final class UserFlags {
    private static final Set<String> ON_LISTS =
            Set.of("--addConnection", "--deleteConnections", "--addPaths", "--deletePaths");
    private static final Set<String> ON_ONE_USER =
            Set.of("--addIdentity", "--removeIdentity", "--setScopes", "--setDefaultRole");
    private static final Set<String> WITH_KEYS = Set.of("--addUser", "--name", "--scopes", "--rotateApiKey");
    private static final Set<String> CHANGING_NOTHING =
            Set.of("--user", "--allUsers", "--show", "--json", "--nonInteractive");

    @Spec(Spec.Target.MIXEE)
    private CommandSpec setup;

    @Spec(Spec.Target.SELF)
    private CommandSpec own;

    @Option(
            names = "--multiTenant",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Serves users who each have their own connections and paths.")
    private @Nullable Boolean multiTenant;

    @Option(
            names = "--addUser",
            paramLabel = "IDENTITIES",
            description = "Adds a user with these identities, and prints the API key.")
    private @Nullable String newUser;

    @Option(names = "--name", paramLabel = "TEXT", description = "The new user's name.")
    private @Nullable String name;

    @Option(names = "--scopes", paramLabel = "SCOPES", description = "The new user's scopes. Default: mcp:db.")
    private @Nullable String scopes;

    @Option(
            names = "--user",
            paramLabel = "ID",
            description = "Whose connections, paths, identities, scopes or role to change or show.")
    private @Nullable String user;

    @Option(names = "--addIdentity", paramLabel = "ID", split = ",", description = "With --user: more identities.")
    private List<String> identitiesToAdd = new ArrayList<>();

    @Option(names = "--removeIdentity", paramLabel = "ID", split = ",", description = "With --user: removes these.")
    private List<String> identitiesToRemove = new ArrayList<>();

    @Option(names = "--setScopes", paramLabel = "SCOPES", description = "With --user: mcp:db, or nothing.")
    private @Nullable String newScopes;

    @Option(
            names = "--setDefaultRole",
            paramLabel = "ROLE",
            description = "With --user: the database role of each session, or nothing.")
    private @Nullable String role;

    @Option(names = "--removeUser", paramLabel = "ID", split = ",", description = "Deletes users and their passwords.")
    private List<String> toRemove = new ArrayList<>();

    @Option(names = "--disableUser", paramLabel = "ID", split = ",", description = "Shuts users out.")
    private List<String> toDisable = new ArrayList<>();

    @Option(names = "--enableUser", paramLabel = "ID", split = ",", description = "Lets them in again.")
    private List<String> toEnable = new ArrayList<>();

    @Option(names = "--rotateApiKey", paramLabel = "ID", split = ",", description = "Replaces users' API keys.")
    private List<String> toRotate = new ArrayList<>();

    @Option(names = "--allUsers", description = "With --show: every user.")
    private boolean allUsers;

    boolean printsKeys() {
        return newUser != null || !toRotate.isEmpty();
    }

    /** Returns the home for setup's other flags, which is the user's with --user. Empty when nothing is left to do. */
    Optional<Home> apply(Home home) {
        Set<String> given = setup.commandLine().getParseResult().matchedOptions().stream()
                .map(OptionSpec::longestName)
                .collect(Collectors.toSet());
        List<String> changes =
                given.stream().filter(flag -> !CHANGING_NOTHING.contains(flag)).toList();
        check(
                given,
                changes,
                requireNonNullElse(multiTenant, new SettingsStore(home).get().multiTenant()));
        UserSetup steps = new UserSetup(home, setup.commandLine().getOut(), given.contains("--json"));
        if (allUsers) {
            steps.showAll();
            return Optional.empty();
        }
        if (user != null && given.contains("--show")) {
            steps.show(user);
            return Optional.empty();
        }
        try {
            change(steps);
        } finally {
            steps.printKeysAsJson();
        }
        if (!changes.isEmpty() && changes.stream().allMatch(flag -> own.findOption(flag) != null)) {
            return Optional.empty();
        }
        return Optional.of(
                user == null
                        ? home
                        : home.ofUser(new UserStore(home).get().named(user).id()));
    }

    private void check(Set<String> given, List<String> changes, boolean forTenants) {
        boolean show = given.contains("--show");
        Usage.require(!show || changes.isEmpty(), "--show cannot go with changes.", "Run them one after the other.");
        Usage.require(
                show || !given.contains("--json") || WITH_KEYS.containsAll(changes),
                "--json goes with --show, or with --addUser and --rotateApiKey alone.",
                "Run the other changes apart.");
        Usage.require(
                newUser != null || (name == null && scopes == null),
                "--name and --scopes go with --addUser.",
                "A connection is named with --connectionName, and scopes are changed with --setScopes.");
        Usage.require(
                !allUsers || (show && user == null), "--allUsers goes with --show, in place of --user.", "Correct it.");
        Usage.require(
                forTenants || user == null,
                "--user is for multi-tenant mode, which is off.",
                "Leave it out, or add --multiTenant=true.");
        Usage.require(
                user != null || changes.stream().noneMatch(ON_ONE_USER::contains),
                "Identities, scopes and the default role belong to a user.",
                "Name one with --user.");
        Usage.require(
                !forTenants
                        || user != null
                        || allUsers
                        || (!changes.isEmpty() && changes.stream().noneMatch(ON_LISTS::contains)),
                "In multi-tenant mode connections and paths belong to a user.",
                "Name one with --user; `rookery setup --show --allUsers` lists them.");
    }

    private void change(UserSetup steps) {
        if (multiTenant != null) {
            steps.setMode(multiTenant);
        }
        toRemove.forEach(steps::remove);
        if (newUser != null) {
            steps.add(list(newUser), name, scopes == null ? List.of(User.DB_SCOPE) : list(scopes));
        }
        if (user != null) {
            // By id from here on, since the identity that names the user may be one that goes.
            String id = steps.idOf(user);
            user = id;
            if (!identitiesToAdd.isEmpty() || !identitiesToRemove.isEmpty()) {
                steps.changeIdentities(id, identitiesToRemove, identitiesToAdd);
            }
            if (newScopes != null) {
                steps.setScopes(id, list(newScopes));
            }
            if (role != null) {
                steps.setDefaultRole(id, role.isBlank() ? null : role.strip());
            }
        }
        toEnable.forEach(each -> steps.setDisabled(each, false));
        toDisable.forEach(each -> steps.setDisabled(each, true));
        steps.rotateKeys(toRotate);
    }

    private static List<String> list(String commaSeparated) {
        return List.of(commaSeparated.split(","));
    }
}
