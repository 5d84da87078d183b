package dev.rookery.schema.project;

import dev.rookery.contracts.Version;
import dev.rookery.schema.script.Statement;
import dev.rookery.schema.script.Statement.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds grants to a role that does not exist yet: each hop's 270 runs first, and then only the target's 170. */
final class RoleOrder {
    private record Use(Hop hop, String script, Subject role) {}

    private final Set<Subject> certain;
    private final Map<Subject, Version> firstRelease = new HashMap<>();
    private final List<Use> uses = new ArrayList<>();

    /** @param initial the roles of the oldest release */
    RoleOrder(Set<Subject> initial) {
        certain = new HashSet<>(initial);
    }

    /** @param roles those that section 170 creates after this hop */
    void pass(Hop hop, String script, List<Statement> revokes, Set<Subject> roles) {
        for (Statement statement : revokes) {
            certain.addAll(statement.subjectsOf("CREATE"));
            if (statement.verb().equals("GRANT")) {
                statement.permissions().stream()
                        .map(permission -> new Subject("ROLE", permission.grantee()))
                        .distinct()
                        .filter(role -> !certain.contains(role))
                        .forEach(role -> uses.add(new Use(hop, script, role)));
            }
        }
        roles.forEach(role -> firstRelease.putIfAbsent(role, hop.to()));
    }

    void report(List<String> errors, List<String> warnings) {
        for (Use use : uses.stream().distinct().toList()) {
            Version first = firstRelease.get(use.role());
            if (first == null) {
                continue;
            }
            String fact = "Section 270 of %s grants to the %s, which section 170 first creates in %s"
                    .formatted(use.script(), use.role(), first);
            if (first.isAfter(use.hop().from())) {
                errors.add(fact + ", and 270 runs before 170. Move the grant to 170.");
            } else {
                warnings.add(fact
                        + ", so an upgrade from before that fails. Put CREATE ROLE IF NOT EXISTS before the grant.");
            }
        }
    }
}
