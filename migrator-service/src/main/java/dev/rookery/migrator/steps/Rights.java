package dev.rookery.migrator.steps;

import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Grant;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.stream.Stream;

/** What a session's account may do, by its own SHOW GRANTS. */
final class Rights {
    /** No schema has this name, so only a global grant reaches it. */
    private static final String EVERYWHERE = "\0";

    private final List<Grant> grants;

    Rights(Session session) {
        grants = session.column("SHOW GRANTS").stream()
                .map(line -> new Grant(Tokens.of(line)))
                .toList();
    }

    boolean has(String privilege, String schema) {
        return grants.stream().anyMatch(grant -> grant.gives(privilege, schema, null))
                && grants.stream().map(Grant::tokens).noneMatch(line -> revokes(line, privilege, schema));
    }

    boolean hasAny(String... global) {
        return Stream.of(global).anyMatch(privilege -> has(privilege, EVERYWHERE));
    }

    /** A sentence for each schema on which some of the privileges are missing. */
    List<String> missing(List<String> schemas, String... privileges) {
        return schemas.stream()
                .flatMap(schema -> {
                    List<String> lacking = Stream.of(privileges)
                            .filter(privilege -> !has(privilege, schema))
                            .toList();
                    return lacking.isEmpty()
                            ? Stream.empty()
                            : Stream.of("Grant the account %s on %s."
                                    .formatted(String.join(", ", lacking), Names.quote(schema)));
                })
                .toList();
    }

    private static boolean revokes(Tokens line, String privilege, String schema) {
        int on = line.find(0, "ON");
        return line.is(0, "REVOKE")
                && line.name(on + 1).equals(schema)
                && line.itemsBetween(0, on).stream()
                        .anyMatch(item -> item.is(0, "ALL") || item.toString().equals(privilege));
    }
}
