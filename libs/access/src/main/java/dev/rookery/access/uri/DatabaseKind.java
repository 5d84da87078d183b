package dev.rookery.access.uri;

import java.util.List;
import java.util.stream.Stream;

/** A family of databases, as connection URIs name it. */
public enum DatabaseKind {
    MARIADB("mariadb", "mysql"),
    SQLITE("sqlite");

    private final String scheme;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> otherSchemes;

    DatabaseKind(String scheme, String... otherSchemes) {
        this.scheme = scheme;
        this.otherSchemes = List.of(otherSchemes);
    }

    /** The scheme of the canonical form, which is also the engine's name. */
    public String scheme() {
        return scheme;
    }

    List<String> schemes() {
        return Stream.concat(Stream.of(scheme), otherSchemes.stream()).toList();
    }
}
