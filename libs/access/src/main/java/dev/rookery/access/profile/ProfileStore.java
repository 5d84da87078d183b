package dev.rookery.access.profile;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SecretBox;
import dev.rookery.access.WatchedFile;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.Function;
import java.util.logging.Logger;
import org.snakeyaml.engine.v2.nodes.Tag;

/** The connection allow-list and its secrets. A change by any process shows in the next call. Thread-safe. */
public final class ProfileStore {
    private static final String FILE = "connections.yaml";
    private static final Logger LOG = Logger.getLogger(ProfileStore.class.getName());

    private final Home home;
    private final SecretBox secrets;
    private final WatchedFile<AllowList> watched;

    public ProfileStore(Home home) {
        this.home = home;
        secrets = new SecretBox(home);
        watched = new WatchedFile<>(home.file(FILE), AllowList.EMPTY, content -> {
            AllowList list = parse(content).allowList();
            list.skipped().forEach(skipped -> LOG.warning(skipped.toString()));
            return list;
        });
    }

    public AllowList allowList() {
        return watched.get();
    }

    /** The only way from a profile to a session, so that its safety settings always go with it. */
    public Endpoint endpoint(Profile profile) {
        return new Endpoint(profile.uri(), password(profile), profile.readOnly(), profile.activeMask());
    }

    public Secret password(Profile profile) {
        String sealed = profile.sealedPassword();
        return sealed == null || sealed.isEmpty() ? Secret.EMPTY : secrets.open(sealed);
    }

    /** Adds a profile, or updates the one with an equal URI. A new one is named after its URI and is for development. */
    public Profile put(ProfileChange change) {
        return edit(file -> {
            // Skipped entries count too: a twin with default settings must not take the place of a read-only one.
            Optional<String> storedName =
                    file.namesOf(change.uri()).stream().min(Comparator.comparing(name -> !name.equals(change.name())));
            String name = requireNonNullElse(
                    change.name(), storedName.orElse(change.uri().toString()));
            if (file.entry(name).isPresent() && !storedName.equals(Optional.of(name))) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "Another profile is named `" + name + "`.",
                        "Choose another name, or remove that one with `rookery setup --deleteConnections`.");
            }
            YamlMapping entry = storedName.flatMap(file::entry).orElseGet(file::append);
            entry.put("name", name);
            if (change.env() != null || storedName.isEmpty()) {
                entry.put(
                        "env",
                        requireNonNullElse(change.env(), Environment.DEVELOPMENT)
                                .label());
            }
            ProfileTarget.write(entry, change.uri());
            if (change.readOnly() != null) {
                entry.put("read_only", Tag.BOOL, change.readOnly().toString());
            }
            if (change.mask() != null) {
                MaskEntry.write(entry, change.mask());
            }
            ProfileTarget.putSecret(entry, secrets.seal(change.password()));
            try {
                return ProfileReader.read(entry);
            } catch (IllegalArgumentException e) {
                throw new RookeryException(
                        ErrorCode.BAD_CONFIGURATION,
                        "The profile `%s` has this URI, but %s.".formatted(name, e.getMessage()),
                        "Correct it in connections.yaml. Nothing was stored.",
                        e);
            }
        });
    }

    /** Refuses a URI that the user registered, or that holds the password of another sandbox which still exists. */
    public void requireFreeForSandbox(ConnectionUri uri, Path folder) {
        requireFreeForSandbox(allowList(), uri, folder);
    }

    /** Registers a sandbox's connection, in place of one whose sandbox is gone. */
    public Profile putSandbox(ConnectionUri uri, Secret password, Path folder) {
        return edit(file -> {
            AllowList list = file.allowList();
            requireFreeForSandbox(list, uri, folder);
            list.profiles().stream()
                    .filter(profile -> profile.uri().equals(uri))
                    .forEach(stale -> file.remove(stale.name()));
            YamlMapping entry = file.append();
            entry.put("name", uri.toString());
            entry.put("env", Environment.DEVELOPMENT.label());
            entry.put("url", uri.toString());
            entry.put("password", secrets.seal(password));
            entry.put("sandbox", folder.toString());
            return ProfileReader.read(entry);
        });
    }

    /** Removes the profile that the sandbox in this folder registered, if there is one. */
    public void removeSandbox(Path folder) {
        home.locked(() -> allowList().ofSandbox(folder).map(profile -> remove(profile.name())));
    }

    private static void requireFreeForSandbox(AllowList list, ConnectionUri uri, Path folder) {
        boolean nameTaken =
                list.skipped().stream().anyMatch(entry -> entry.name().equals(uri.toString()))
                        || list.named(uri.toString())
                                .filter(profile -> !profile.uri().equals(uri))
                                .isPresent();
        if (nameTaken) {
            throw heldByUser(uri, uri.toString());
        }
        for (Profile profile : list.profiles()) {
            if (!profile.uri().equals(uri)) {
                continue;
            }
            Path other = profile.sandbox();
            if (other == null) {
                throw heldByUser(uri, profile.name());
            }
            if (!other.equals(folder) && Files.exists(other)) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "%s belongs to the sandbox in %s.".formatted(uri, other),
                        "Choose another port, or remove that one with sandbox.delete.");
            }
        }
    }

    private static RookeryException heldByUser(ConnectionUri uri, String name) {
        return new RookeryException(
                ErrorCode.CONFLICT,
                "%s is held by the profile `%s`, which no sandbox made.".formatted(uri, name),
                "Choose another port.");
    }

    /** Removes a profile, valid or not, by its name or URI. Returns its name. */
    public String remove(String nameOrUri) {
        return edit(file -> {
            String name = file.entry(nameOrUri).isPresent() ? nameOrUri : nameByUri(file.allowList(), nameOrUri);
            file.remove(name);
            return name;
        });
    }

    private static String nameByUri(AllowList list, String uri) {
        try {
            return list.find(uri.isBlank() ? "-" : uri).name();
        } catch (RookeryException e) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    e.failure().problem(),
                    list.profiles().isEmpty() ? "There are none." : "The configured ones are: " + list.profiles(),
                    e);
        }
    }

    ProfileFile read() {
        return new WatchedFile<>(home.file(FILE), ProfileFile.empty(), this::parse).get();
    }

    <T> T edit(Function<ProfileFile, T> change) {
        return home.locked(() -> {
            ProfileFile file = read();
            T result = change.apply(file);
            byte[] content = file.bytes();
            // What cannot be read back must not replace the user's file.
            parse(content);
            home.write(FILE, content);
            return result;
        });
    }

    private ProfileFile parse(byte[] content) {
        return ProfileFile.parse(home.file(FILE), content);
    }
}
