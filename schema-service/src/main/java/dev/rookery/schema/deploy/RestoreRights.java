package dev.rookery.schema.deploy;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Grant;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Whether an account could put back a schema's objects. A restore drops them first, so it must not find out then. */
final class RestoreRights {
    /** Only a grant on all schemas reaches this name. */
    private static final String EVERYWHERE = "\0";

    private final LiveSchema schema;
    private final Session session;
    private final List<Grant> grants;

    private RestoreRights(LiveSchema schema) {
        this.schema = schema;
        session = schema.session();
        grants = session.column("SHOW GRANTS").stream()
                .map(line -> new Grant(Tokens.of(line)))
                .toList();
    }

    static void require(LiveSchema schema, List<SchemaObject> objects) {
        List<String> missing = new RestoreRights(schema).missing(objects);
        if (!missing.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The account could not restore %s: it lacks %s.".formatted(schema, String.join("; ", missing)),
                    "Grant that.");
        }
    }

    private List<String> missing(List<SchemaObject> objects) {
        Set<String> needed = new TreeSet<>(List.of("SELECT", "INSERT", "CREATE", "ALTER", "DROP", "INDEX"));
        if (!session.version().mariaDb()) {
            needed.add("REFERENCES");
        }
        objects.forEach(object -> needed.addAll(privilegesFor(object.kind())));
        needed.removeIf(privilege -> has(privilege, schema.name()));
        List<String> missing = new ArrayList<>();
        if (!needed.isEmpty()) {
            missing.add(Names.list(needed) + " on the schema");
        }
        if (Stream.of("SUPER", "SET USER", "SET_USER_ID", "SET_ANY_DEFINER")
                .noneMatch(privilege -> has(privilege, EVERYWHERE))) {
            List<String> others = otherDefiners();
            if (!others.isEmpty()) {
                missing.add("the privilege to name " + Names.list(others) + " as a definer");
            }
        }
        if (!has("SUPER", EVERYWHERE)
                && objects.stream()
                        .anyMatch(object -> object.kind() == ObjectKind.FUNCTION || object.kind() == ObjectKind.TRIGGER)
                && session.value("SELECT @@log_bin AND NOT @@log_bin_trust_function_creators")
                        .equals("1")) {
            missing.add("SUPER, which functions and triggers need while the binary log is on");
        }
        return missing;
    }

    private static List<String> privilegesFor(ObjectKind kind) {
        return switch (kind) {
            case TABLE, SEQUENCE -> List.of();
            case VIEW -> List.of("CREATE VIEW");
            case PACKAGE, PACKAGE_BODY, FUNCTION, PROCEDURE -> List.of("CREATE ROUTINE", "ALTER ROUTINE");
            case EVENT -> List.of("EVENT");
            case TRIGGER -> List.of("TRIGGER");
        };
    }

    private List<String> otherDefiners() {
        String me = session.value("SELECT CURRENT_USER()");
        String query = "SELECT DISTINCT DEFINER FROM information_schema.%s WHERE %s_SCHEMA = "
                + Names.literal(schema.name()).replace("%", "%%");
        return Stream.of(
                        query.formatted("VIEWS", "TABLE") + " AND TABLE_NAME <> "
                                + Names.literal(schema.versionView().name()),
                        query.formatted("ROUTINES", "ROUTINE"),
                        query.formatted("TRIGGERS", "TRIGGER"),
                        query.formatted("EVENTS", "EVENT"))
                .flatMap(sql -> session.column(sql).stream())
                .filter(definer -> !definer.equals(me))
                .distinct()
                .toList();
    }

    private boolean has(String privilege, String where) {
        return grants.stream().anyMatch(grant -> grant.gives(privilege, where, null));
    }
}
