package dev.rookery.masking.lineage;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.masking.catalog.Definition;
import dev.rookery.masking.catalog.Definitions;
import dev.rookery.masking.model.Parsed;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.masking.value.SystemValues;
import dev.rookery.masking.value.Taint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a session's catalogue says, with the rules applied. Anyone may redefine a table at any time, so each statement
 * asks again. Only statements that follow each other at once, as those of a script do, share what was learnt of tables.
 */
public final class Tables {
    private static final long LONGEST_PAUSE_NANOS = Duration.ofMillis(1).toNanos();
    private static final long LONGEST_TRUST_NANOS = Duration.ofMillis(50).toNanos();

    private final Definitions definitions;
    private final MaskRules rules;
    private final Function<String, Parsed> viewParser;
    private final Map<List<String>, Optional<Table>> known = new HashMap<>();
    private final Map<String, Definitions.Behaviour> functions = new HashMap<>();
    private final Map<Definition, Boolean> triggers = new HashMap<>();
    private long knownSince = System.nanoTime();
    private long lastEnded = knownSince;

    /** For a view, {@code columns} has only what the rules say of its own names. */
    public record Table(Definition definition, Relation columns) {}

    public Tables(Definitions definitions, MaskRules rules, Function<String, Parsed> viewParser) {
        this.definitions = definitions;
        this.rules = rules;
        this.viewParser = viewParser;
    }

    public void statementBegins() {
        long now = System.nanoTime();
        if (now - lastEnded > LONGEST_PAUSE_NANOS || now - knownSince > LONGEST_TRUST_NANOS) {
            clear();
        } else {
            known.values()
                    .removeIf(
                            table -> table.isEmpty() || table.get().definition().has(Definition.Trait.VIEW));
        }
    }

    public void statementEnded() {
        lastEnded = System.nanoTime();
    }

    /** After anything that can change what a name means in this session. */
    public void forget() {
        clear();
        definitions.forget();
    }

    public Optional<Table> find(List<String> name) {
        return known.computeIfAbsent(name, parts -> definitions.relation(parts).map(this::table));
    }

    /** @param asTable it stands in FROM */
    public Definitions.Behaviour function(String name, boolean asTable) {
        return functions.computeIfAbsent(asTable + name, key -> definitions.function(name, asTable));
    }

    boolean takesRow(String function) {
        return definitions.takesRow(function);
    }

    boolean hasTriggers(Definition table) {
        return triggers.computeIfAbsent(table, definitions::hasTriggers);
    }

    Parsed query(Definition view) {
        if (view.query().isEmpty()) {
            throw new Unreadable("the account may not read its definition");
        }
        return viewParser.apply(view.query());
    }

    private void clear() {
        known.clear();
        functions.clear();
        triggers.clear();
        knownSince = System.nanoTime();
    }

    private Table table(Definition definition) {
        Map<String, Taint> taints = new HashMap<>();
        for (Definition.Part column : definition.columns()) {
            taints.merge(Field.fold(column.name()), own(definition, column), Taint::or);
        }
        // A generated column can draw on another.
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Definition.Part column : definition.columns()) {
                for (String input : column.inputs()) {
                    Taint source = taints.getOrDefault(Field.fold(input), Taint.CLEAR);
                    String key = Field.fold(column.name());
                    if (source.isProtected() && requireNonNull(taints.get(key)).atMost(Taint.Level.MIXED)) {
                        taints.put(key, source.derived());
                        changed = true;
                    }
                }
            }
        }
        List<Field> fields = new ArrayList<>();
        List<Field> hidden = new ArrayList<>();
        for (Definition.Part column : definition.columns()) {
            (column.hidden() ? hidden : fields)
                    .add(Field.named(column.name(), requireNonNull(taints.get(Field.fold(column.name())))));
        }
        return new Table(definition, new Relation(fields, hidden, null, !definition.has(Definition.Trait.UNORDERED)));
    }

    private Taint own(Definition table, Definition.Part column) {
        if (table.has(Definition.Trait.OPAQUE) || column.opaque()) {
            return Taint.unknown("the sources of `%s.%s` are not known".formatted(table.name(), column.name()));
        }
        boolean borrowed = table.has(Definition.Trait.SHARES_ROWS) && rules.protects("", "", column.name());
        return borrowed
                ? Taint.bare(column.name())
                : SystemValues.taint(rules, table.schema(), table.name(), column.name());
    }
}
