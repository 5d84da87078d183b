package dev.rookery.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects that some documents define. Of two with one name, that of the earlier document counts. */
final class KnownObjects {
    /** A table, view, sequence or routine. Its schema is empty if none was in use. */
    record Known(String schema, Outline.Defined object) {
        String name() {
            return requireNonNull(object.name());
        }

        List<String> columns() {
            return switch (object) {
                case Outline.Table table ->
                    table.columns().stream().map(Outline.Column::name).toList();
                case Outline.View view -> view.columns();
                default -> List.of();
            };
        }

        boolean hasColumn(String name) {
            return columns().stream().anyMatch(name::equalsIgnoreCase);
        }
    }

    final List<Known> relations = new ArrayList<>();
    final List<Known> routines = new ArrayList<>();
    final Set<String> schemas = new LinkedHashSet<>();
    private final Map<String, List<Known>> byName = new HashMap<>();

    KnownObjects(List<Document> documents) {
        for (Document document : documents) {
            for (Outline.Schema schema : document.analysis().outline().schemas()) {
                String name = requireNonNullElse(schema.name(), "");
                schemas.add(name);
                Stream.of(schema.tables(), schema.views(), schema.sequences())
                        .flatMap(List::stream)
                        .forEach(object -> add(relations, new Known(name, object)));
                schema.routines().forEach(routine -> add(routines, new Known(name, routine)));
            }
        }
        schemas.remove("");
    }

    private void add(List<Known> list, Known known) {
        list.add(known);
        byName.computeIfAbsent(Symbol.key(known.name()), key -> new ArrayList<>())
                .add(known);
    }

    /** The object in that schema. Where either side names no schema, the name alone decides. */
    @Nullable
    Known find(String schema, String name, boolean routine) {
        Known loose = null;
        for (Known known : byName.getOrDefault(Symbol.key(name), List.of())) {
            if ((known.object() instanceof Outline.Routine) == routine) {
                if (known.schema().equalsIgnoreCase(schema)) {
                    return known;
                }
                loose = loose == null && (schema.isEmpty() || known.schema().isEmpty()) ? known : loose;
            }
        }
        return loose;
    }
}
