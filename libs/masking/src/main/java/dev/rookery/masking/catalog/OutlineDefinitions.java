package dev.rookery.masking.catalog;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.TableOutline;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** For a session whose catalogue tells only names, as Redash's does. What it calls a view cannot be followed. */
final class OutlineDefinitions implements Definitions {
    private final SqlSession session;

    OutlineDefinitions(SqlSession session) {
        this.session = session;
    }

    @Override
    public Stamped<Optional<Definition>> relation(List<String> name) {
        return Stamped.once(read(name));
    }

    private Optional<Definition> read(List<String> name) {
        Catalog catalog = session.catalog();
        String schema = name.size() > 1
                ? name.get(name.size() - 2)
                : catalog.currentSchema().orElse("");
        List<TableOutline> found = catalog.outlines(schema, new Glob(name.getLast())).stream()
                .filter(table -> table.name().equalsIgnoreCase(name.getLast()))
                .toList();
        if (found.size() != 1) {
            return Optional.empty();
        }
        TableOutline table = found.getFirst();
        Set<Definition.Trait> traits = EnumSet.of(Definition.Trait.UNORDERED, Definition.Trait.TRIGGERS);
        if (table.type() == ObjectType.VIEW) {
            traits.add(Definition.Trait.VIEW);
        }
        List<Definition.Part> columns = table.columns().stream()
                .map(column -> new Definition.Part(column.name(), false, List.of(), false))
                .toList();
        // The schema of an unqualified name is a guess, so a rule that is narrowed to any schema counts.
        return Optional.of(Definition.table(name.size() > 1 ? schema : "", table.name(), columns, traits));
    }

    @Override
    public boolean takesRow(String function) {
        return !function.equals("count");
    }

    @Override
    public boolean knowsServer() {
        return false;
    }

    @Override
    public Stamped<Behaviour> function(String name, boolean asTable) {
        return Stamped.lasting(BuiltIns.behaviour(session.syntax().dialect(), name, asTable));
    }
}
