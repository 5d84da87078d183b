package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The steps of {@code rookery setup} on users. Each reports what it did. */
final class UserSetup {
    private final Home home;
    private final UserStore users;
    private final PrintWriter out;
    private final boolean json;
    private final List<IssuedKey> issued = new ArrayList<>();

    private record IssuedKey(UUID userId, String user, String apiKey) {}

    private record IssuedKeys(List<IssuedKey> apiKeys) {}

    private record Listing(
            UUID id,
            @Nullable String name,
            List<String> identities,
            List<String> scopes,
            @Nullable String defaultRole,
            boolean disabled,
            @Nullable Instant created,
            @Nullable Instant apiKeyCreated) {}

    private record Everyone(String configPath, boolean multiTenant, List<ObjectNode> users) {}

    UserSetup(Home home, PrintWriter out, boolean json) {
        this.home = home;
        this.out = out;
        this.json = json;
        users = new UserStore(home);
    }

    String idOf(String typed) {
        return users.get().named(typed).id().toString();
    }

    void setMode(boolean multiTenant) {
        new SettingsStore(home).setMultiTenant(multiTenant);
        out.println("Multi-tenant mode is " + (multiTenant ? "on" : "off") + " from the server's next start");
    }

    void remove(String typed) {
        User user = users.get().named(typed);
        users.remove(user.id());
        out.println("Removed the user " + user + " with their connections and passwords");
    }

    void add(List<String> identities, @Nullable String name, List<String> scopes) {
        User user = users.add(identities, name, scopes);
        if (!json) {
            out.println("Added the user " + user + " (" + user.id() + ")"
                    + (isMultiTenant() ? "" : ", who can sign in once --multiTenant is on"));
        }
        issueKey(user);
    }

    void changeIdentities(String typed, List<String> removed, List<String> added) {
        UUID id = users.get().named(typed).id();
        users.changeIdentities(id, removed, added);
        out.println("The identities are now "
                + joined(users.get().named(id.toString()).identities()));
    }

    void setScopes(String typed, List<String> scopes) {
        User user = users.get().named(typed);
        users.setScopes(user.id(), scopes);
        out.println("The scopes of " + user + " are now "
                + joined(users.get().named(typed).scopes()));
    }

    void setDefaultRole(String typed, @Nullable String role) {
        User user = users.get().named(typed);
        users.setDefaultRole(user.id(), role);
        out.println("The default role of " + user + " is now " + requireNonNullElse(role, "none"));
    }

    void setDisabled(String typed, boolean disabled) {
        User user = users.get().named(typed);
        users.setDisabled(user.id(), disabled);
        out.println((disabled ? "Disabled " : "Enabled ") + user);
    }

    /** Once for each user, however often the list names them: a second key would void the first that is printed. */
    void rotateKeys(List<String> typed) {
        typed.stream()
                .map(each -> users.get().named(each))
                .filter(user -> issued.stream().noneMatch(key -> key.userId().equals(user.id())))
                .forEachOrdered(this::issueKey);
    }

    /** Also after a failure, since a key that was stored cannot be shown later. */
    void printKeysAsJson() {
        if (json && !issued.isEmpty()) {
            print(new IssuedKeys(issued));
        }
    }

    void show(String typed) {
        User user = users.get().named(typed);
        if (json) {
            print(shown(user));
        } else {
            describe(user);
        }
    }

    void showAll() {
        List<User> all = users.get().all();
        if (json) {
            print(new Everyone(
                    home.folder().toString(),
                    isMultiTenant(),
                    all.stream().map(this::shown).toList()));
            return;
        }
        out.println("Multi-tenant mode is " + (isMultiTenant() ? "on" : "off") + ". Users: " + all.size());
        for (User user : all) {
            out.println();
            describe(user);
        }
    }

    private boolean isMultiTenant() {
        return new SettingsStore(home).get().multiTenant();
    }

    private void issueKey(User user) {
        String key = users.issueKey(user.id()).text().reveal();
        issued.add(new IssuedKey(user.id(), user.toString(), key));
        if (!json) {
            out.println("API key of " + user + ", shown only now: " + key);
        }
    }

    private void describe(User user) {
        out.println("User: " + user.id() + (user.name() == null ? "" : " " + user.name())
                + (user.disabled() ? " (disabled)" : ""));
        out.println("Identities: " + joined(user.identities()));
        out.println("Scopes: " + joined(user.scopes()));
        out.println("Default role: " + requireNonNullElse(user.defaultRole(), "none"));
        out.println("API key: " + (user.apiKeyHash() == null ? "none" : "made " + user.apiKeyCreated()));
        new Setup(home.ofUser(user.id()), out).show();
    }

    /** What --show gives outside this mode, and the user. */
    private ObjectNode shown(User user) {
        StringWriter lists = new StringWriter();
        new Setup(home.ofUser(user.id()), new PrintWriter(lists, true)).showJson();
        return Json.MAPPER
                .readTree(lists.toString())
                .asObject()
                .putPOJO(
                        "user",
                        new Listing(
                                user.id(),
                                user.name(),
                                user.identities(),
                                user.scopes(),
                                user.defaultRole(),
                                user.disabled(),
                                user.created(),
                                user.apiKeyCreated()));
    }

    private void print(Object value) {
        out.println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value));
    }

    private static String joined(List<String> entries) {
        return entries.isEmpty() ? "none" : String.join(", ", entries);
    }
}
