package dev.rookery.access.profile;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The profiles of connections.yaml at one moment, and why any were skipped. */
public record AllowList(List<Profile> profiles, List<Skipped> skipped) {
    static final AllowList EMPTY = new AllowList(List.of(), List.of());

    private static final String SEE_LIST =
            "db.list_connections shows the configured ones; the user adds one with `rookery setup --addConnection=<uri>`.";

    public record Skipped(String name, String reason) {
        @Override
        public String toString() {
            return "The profile `%s` is skipped: %s".formatted(name, reason);
        }
    }

    public AllowList {
        profiles = profiles.stream().sorted(Comparator.comparing(Profile::name)).toList();
        skipped = List.copyOf(skipped);
    }

    public Optional<Profile> named(String name) {
        for (Profile profile : profiles) {
            if (profile.name().equals(name)) {
                return Optional.of(profile);
            }
        }
        return Optional.empty();
    }

    /** The profile that the sandbox in this folder registered. */
    public Optional<Profile> ofSandbox(Path folder) {
        return profiles.stream()
                .filter(profile -> folder.equals(profile.sandbox()))
                .findFirst();
    }

    /** The profile with this name or an equal URI; with neither given, the only one. */
    public Profile find(@Nullable String nameOrUri) {
        if (nameOrUri == null || nameOrUri.isBlank()) {
            if (profiles.size() == 1) {
                return profiles.getFirst();
            }
            throw refused("No uri was given, and %d connections are configured.".formatted(profiles.size()));
        }
        String asked = nameOrUri.strip();
        return named(asked).orElseGet(() -> byUri(asked));
    }

    private Profile byUri(String asked) {
        for (Skipped entry : skipped) {
            if (entry.name().equals(asked)) {
                throw new RookeryException(
                        ErrorCode.BAD_CONFIGURATION, entry.toString(), "Correct it in connections.yaml.");
            }
        }
        ConnectionUri uri;
        try {
            uri = ConnectionUri.parse(asked);
        } catch (RookeryException e) {
            throw refused("That is not a configured connection. " + e.failure().problem());
        }
        List<Profile> equal =
                profiles.stream().filter(profile -> profile.uri().equals(uri)).toList();
        if (equal.size() > 1) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "%s belongs to several profiles: %s".formatted(uri, equal),
                    "Give the profile's name instead.");
        }
        if (equal.isEmpty()) {
            throw refused((asked.matches("[\\w.-]+") ? asked : uri) + " is not a configured connection.");
        }
        return equal.getFirst();
    }

    private static RookeryException refused(String problem) {
        return new RookeryException(ErrorCode.CONNECTION_NOT_ALLOWED, problem, SEE_LIST);
    }
}
