package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.ConnectionListing;
import dev.rookery.engines.Engines;
import dev.rookery.tunnel.NewHostKey;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The steps of {@code rookery setup}, for its flags and its menu alike. Each reports what it did. */
final class Setup {
    private final Home home;
    private final ProfileStore profiles;
    private final SettingsStore settings;
    private final PrintWriter out;
    private final Optional<Terminal> terminal;

    private record Shown(
            String configPath,
            List<ConnectionListing> connections,
            List<String> allowedPaths,
            List<String> allowedHosts,
            List<String> allowedBuckets,
            String toolNameSeparator) {}

    /** For steps that ask nothing. */
    Setup(Home home, PrintWriter out) {
        this(home, out, Optional.empty());
    }

    Setup(Home home, PrintWriter out, Optional<Terminal> terminal) {
        this.terminal = terminal;
        this.home = home;
        this.out = out;
        profiles = new ProfileStore(home);
        settings = new SettingsStore(home);
    }

    static boolean needsPassword(ConnectionUri uri) {
        return !(uri.address() instanceof Address.LocalFile)
                && (!uri.user().isEmpty()
                        || uri.kind() == DatabaseKind.MARIADB
                        || uri.kind() == DatabaseKind.REDASH
                        || uri.kind() == DatabaseKind.POSTGRESQL);
    }

    /** Repeats a login after each SSH host key that the person accepts. Without a terminal, none is. */
    static <T> T acceptingHostKeys(Optional<Terminal> terminal, Supplier<T> login) {
        Set<String> accepted = new HashSet<>();
        while (true) {
            try {
                return login.get();
            } catch (RookeryException e) {
                NewHostKey key = NewHostKey.behind(e)
                        .filter(unknown -> terminal.isPresent() && accepted.add(unknown.host()))
                        .orElseThrow(() -> e);
                Terminal person = terminal.orElseThrow();
                person.say("The SSH host %s is not known. Its key is %s.".formatted(key.host(), key.fingerprint()));
                if (!person.ask("Type yes if that is the fingerprint its administrator gave you")
                        .equalsIgnoreCase("yes")) {
                    throw e;
                }
                person.say("Added it to " + key.accept());
            }
        }
    }

    void unlock() {
        new MasterPassword(home, terminal).unlock();
    }

    /** The profile that storing this URI would update. */
    Optional<Profile> stored(ConnectionUri uri, @Nullable String name) {
        return profiles.allowList().profiles().stream()
                .filter(profile -> profile.uri().equals(uri))
                .min(Comparator.comparing(profile -> !profile.name().equals(name)));
    }

    void addConnection(ProfileChange change, boolean verify) {
        store(change.uri(), change.password(), verify, () -> profiles.put(change));
    }

    /** Writes a profile that has a secret, after a test login if one is wanted. */
    void store(ConnectionUri uri, Secret password, boolean verify, Supplier<Profile> write) {
        unlock();
        if (verify) {
            try {
                acceptingHostKeys(terminal, () -> Engines.open(new Endpoint(uri, password, true)))
                        .close();
            } catch (RookeryException e) {
                throw new RookeryException(
                        e.code(),
                        e.failure().problem(),
                        "Nothing was stored. "
                                + (uri.tunnelled() && e.failure().problem().startsWith("SSH")
                                        ? e.failure().advice() + " --noVerify stores it untested."
                                        : "Correct the URI or password, or pass --noVerify to store it untested."),
                        e);
            }
        }
        report(write.get());
    }

    void report(Profile stored) {
        out.println("Stored " + describe(stored));
    }

    void deleteConnection(String nameOrUri) {
        out.println("Removed the connection " + profiles.remove(nameOrUri.strip()));
    }

    void addPath(String typed) {
        out.println("Allowed " + settings.allowPath(folder(typed)));
    }

    void deletePath(String typed) {
        settings.removePath(folder(typed));
        out.println("Removed the allowed path " + folder(typed));
    }

    void setToolNameSeparator(String separator) {
        settings.setToolNameSeparator(separator);
        out.println("Tools are listed as db" + separator + "connect from the server's next start");
    }

    void show() {
        out.println("Home: " + home.folder());
        list(
                "Connections",
                profiles.allowList().profiles().stream().map(Setup::describe).toList());
        list("Allowed paths", settings.get().allowedPaths());
        list("Allowed hosts", settings.get().allowedHosts());
        list("Allowed buckets", settings.get().allowedBuckets());
    }

    void showJson() {
        List<ConnectionListing> connections = profiles.allowList().profiles().stream()
                .map(ConnectionListing::of)
                .toList();
        Settings current = settings.get();
        out.println(Json.MAPPER
                .writerWithDefaultPrettyPrinter()
                .writeValueAsString(new Shown(
                        home.folder().toString(),
                        connections,
                        current.allowedPaths(),
                        current.allowedHosts(),
                        current.allowedBuckets(),
                        current.toolNameSeparator())));
    }

    // An empty path would mean the working folder, as a stray comma or an unset shell variable gives.
    private static Path folder(String typed) {
        Usage.require(!typed.isBlank(), "A path is empty.", "Name a folder.");
        return UserPaths.absolute(typed.strip());
    }

    private void list(String title, List<String> entries) {
        out.println(title + (entries.isEmpty() ? ": none" : ":"));
        entries.forEach(entry -> out.println("  " + entry));
    }

    static String describe(Profile profile) {
        String uri = profile.uri().toString();
        return "%s (%s, %s)"
                .formatted(
                        profile.name().equals(uri) ? uri : profile.name() + " = " + uri,
                        profile.env().label(),
                        (profile.readOnly() ? "read-only" : "read-write") + (profile.masked() ? ", masked" : ""));
    }
}
