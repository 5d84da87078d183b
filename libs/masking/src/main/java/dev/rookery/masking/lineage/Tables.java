package dev.rookery.masking.lineage;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.masking.catalog.Definition;
import dev.rookery.masking.catalog.Definitions;
import dev.rookery.masking.catalog.Stamp;
import dev.rookery.masking.catalog.Stamped;
import dev.rookery.masking.model.Parsed;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.masking.value.SystemValues;
import dev.rookery.masking.value.Taint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a session's catalogue says, with the rules applied. Anyone may redefine a table at any time, so an answer serves
 * a later statement only if it has stamps, and whoever runs that statement must see to it that they still hold.
 */
public final class Tables {
    private static final int MOST_REMEMBERED = 2_000;

    private final Definitions definitions;
    private final MaskRules rules;
    private final Function<String, Parsed> viewParser;
    private final Map<List<String>, Stamped<Optional<Table>>> known = new HashMap<>();
    private final Map<String, Stamped<Definitions.Behaviour>> functions = new HashMap<>();
    private final Map<List<String>, Stamped<Boolean>> triggers = new HashMap<>();
    private final Set<Stamp> stamps = new HashSet<>();
    private final Set<Stamped<?>> fresh = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<List<String>> named = new HashSet<>();
    private final Set<String> called = new HashSet<>();
    private boolean recalled;
    private boolean lasting = true;

    /**
     * What one statement's review rests on.
     *
     * @param recalled some of it was read for an earlier statement
     * @param lasting all of it holds for as long as the stamps do
     * @param relations how many tables and views it looked up
     * @param functions those that it calls, also through views
     */
    public record Grounds(Set<Stamp> stamps, boolean recalled, boolean lasting, int relations, Set<String> functions) {
        /** Whether the server is asked anything before the statement is sent. */
        public boolean needsServer() {
            return !lasting || !stamps.isEmpty();
        }

        /** As they are for a later statement with the same lineage. */
        public Grounds later() {
            return new Grounds(stamps, true, lasting, relations, functions);
        }
    }

    /** For a view, {@code columns} has only what the rules say of its own names. */
    public record Table(Definition definition, Relation columns) {}

    public Tables(Definitions definitions, MaskRules rules, Function<String, Parsed> viewParser) {
        this.definitions = definitions;
        this.rules = rules;
        this.viewParser = viewParser;
    }

    public void statementBegins() {
        if (known.size() + functions.size() > MOST_REMEMBERED) {
            forget();
        } else if (!lasting) {
            known.values().removeIf(table -> !table.lasting());
            functions.values().removeIf(function -> !function.lasting());
            triggers.values().removeIf(found -> !found.lasting());
        }
        named.clear();
        called.clear();
        stamps.clear();
        fresh.clear();
        recalled = false;
        lasting = true;
    }

    /** Of all that was asked since the statement began. */
    public Grounds grounds() {
        return new Grounds(Set.copyOf(stamps), recalled, lasting, named.size(), Set.copyOf(called));
    }

    /** After anything that can change what a name means in this session, and when a stamp no longer holds. */
    public void forget() {
        known.clear();
        functions.clear();
        triggers.clear();
        definitions.forget();
    }

    public Optional<Table> find(List<String> name) {
        named.add(name);
        return answer(known, name, () -> definitions.relation(name).map(found -> found.map(this::table)));
    }

    /** @param asTable it stands in FROM */
    public Definitions.Behaviour function(String name, boolean asTable) {
        called.add(name);
        return answer(functions, asTable + name, () -> definitions.function(name, asTable));
    }

    boolean takesRow(String function) {
        lasting = false;
        return definitions.takesRow(function);
    }

    boolean hasTriggers(Definition table) {
        return table.has(Definition.Trait.TRIGGERS)
                || table.has(Definition.Trait.VIEW)
                || answer(
                        triggers, List.of(table.schema(), table.name()), () -> definitions.hasUnlistedTriggers(table));
    }

    Parsed query(Definition view) {
        if (view.query().isEmpty()) {
            throw new Unreadable("the account may not read its definition");
        }
        return viewParser.apply(view.query());
    }

    private <K, T> T answer(Map<K, Stamped<T>> answers, K key, Supplier<Stamped<T>> catalogue) {
        Stamped<T> answer = answers.get(key);
        if (answer == null) {
            answer = catalogue.get();
            answers.put(key, answer);
            fresh.add(answer);
        }
        recalled |= !answer.stamps().isEmpty() && !fresh.contains(answer);
        lasting &= answer.lasting();
        stamps.addAll(answer.stamps());
        return answer.answer();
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
