package dev.rookery.masking.catalog;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

final class ClickHouseDefinitions implements Definitions {
    private static final String HERE = "database = if(? = '', currentDatabase(), ?)";

    private final SqlSession session;

    ClickHouseDefinitions(SqlSession session) {
        this.session = session;
    }

    @Override
    public Stamped<Optional<Definition>> relation(List<String> name) {
        return Stamped.once(read(name));
    }

    private Optional<Definition> read(List<String> name) {
        String asked = name.size() > 1 ? name.getFirst() : "";
        List<TextRow> tables = TextRow.query(
                session,
                "SELECT database, engine, as_select FROM system.tables WHERE " + HERE + " AND name = ?",
                asked,
                asked,
                name.getLast());
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        String schema = tables.getFirst().text("database");
        String engine = tables.getFirst().text("engine");
        String query = tables.getFirst().text("as_select");
        List<Definition.Part> columns = TextRow.query(
                        session,
                        "SELECT name, default_expression FROM system.columns WHERE database = ? AND table = ? ORDER BY position",
                        schema,
                        name.getLast())
                .stream()
                .map(row -> new Definition.Part(
                        row.text("name"),
                        false,
                        Ddl.names(row.text("default_expression"), session.syntax()),
                        row.text("default_expression").contains("dictGet")))
                .toList();
        // Settings decide which columns a star gives.
        Set<Definition.Trait> traits = EnumSet.of(Definition.Trait.UNORDERED, Definition.Trait.TRIGGERS);
        if (schema.matches("system|information_schema|INFORMATION_SCHEMA")) {
            return Optional.of(Definition.table(schema, name.getLast(), columns, traits));
        }
        if (engine.endsWith("View")) {
            traits.add(Definition.Trait.VIEW);
        } else if (name.getLast().startsWith(".inner") || engine.equals("Dictionary")) {
            traits.add(Definition.Trait.OPAQUE);
        } else if (!engine.matches(".*(MergeTree|Log|Memory)")) {
            traits.add(Definition.Trait.SHARES_ROWS);
        }
        return Optional.of(new Definition(schema, name.getLast(), columns, traits, query, schema));
    }

    @Override
    public Stamped<Behaviour> function(String name, boolean asTable) {
        boolean plain = asTable
                ? name.matches("(?i)numbers|generate_?series")
                : !name.matches("(?i)dict.*|joinGet.*|file|getSetting.*|(global)?(not)?(null)?in(IgnoreSet)?")
                        && TextRow.query(
                                        session,
                                        "SELECT name FROM system.functions WHERE name = ? AND create_query != ''",
                                        name)
                                .isEmpty();
        return Stamped.once(plain ? Behaviour.PLAIN : Behaviour.UNSEEN);
    }
}
