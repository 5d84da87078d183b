package dev.rookery.transfer.option;

import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The include and exclude options. Each {@link Sieve} made from them notes which entries matched. */
public final class Filters {
    public static final Filters NONE = new Filters(List.of());

    private enum Group {
        SCHEMAS("Schemas", 1, 1, "schema"),
        TABLES("Tables", 2, 2, "schema.table"),
        ROUTINES("Routines", 2, 2, "schema.routine"),
        EVENTS("Events", 2, 2, "schema.event"),
        TRIGGERS("Triggers", 2, 3, "schema.table or schema.table.trigger"),
        USERS("Users", 1, 2, "'user' or 'user'@'host'");

        final String suffix;
        final int fewestParts;
        final int mostParts;
        final String form;

        Group(String suffix, int fewestParts, int mostParts, String form) {
            this.suffix = suffix;
            this.fewestParts = fewestParts;
            this.mostParts = mostParts;
            this.form = form;
        }

        List<String> parse(String written) {
            if (this != USERS) {
                return Names.split(written, '.', "`");
            }
            Account account = Account.parse(written);
            return account == null ? List.of() : account.path();
        }

        /** The server ignores letter case in the names of routines, events and hosts. */
        List<String> folded(List<String> path) {
            boolean folds = (this == ROUTINES || this == EVENTS || this == USERS) && path.size() == 2;
            return folds ? List.of(path.get(0), path.get(1).toLowerCase(Locale.ROOT)) : path;
        }
    }

    private record Rule(Group group, boolean include, Map<List<String>, String> entries) {
        String option() {
            return (include ? "include" : "exclude") + group.suffix;
        }
    }

    private final List<Rule> rules;

    private Filters(List<Rule> rules) {
        this.rules = rules;
    }

    static Filters read(OptionReader options) {
        List<Rule> rules = new ArrayList<>();
        for (Group group : Group.values()) {
            Rule include = rule(options, group, true);
            Rule exclude = rule(options, group, false);
            if (!Collections.disjoint(
                    include.entries().keySet(), exclude.entries().keySet())) {
                options.refuse(include.option(), "has an entry that " + exclude.option() + " has too");
            }
            rules.addAll(List.of(include, exclude));
        }
        return new Filters(
                rules.stream().filter(rule -> !rule.entries().isEmpty()).toList());
    }

    private static Rule rule(OptionReader options, Group group, boolean include) {
        Rule rule = new Rule(group, include, new LinkedHashMap<>());
        for (String written : options.texts(rule.option())) {
            List<String> path = group.parse(written);
            if (path.size() < group.fewestParts
                    || path.size() > group.mostParts
                    || (group != Group.USERS && path.contains(""))) {
                options.refuse(
                        rule.option(),
                        "has the entry \"%s\", which is not %s (put a name with a dot in backticks)"
                                .formatted(written, group.form));
            }
            rule.entries().put(group.folded(path), written);
        }
        return rule;
    }

    public Sieve sieve() {
        return new Sieve();
    }

    /** One pass over a source or a dump. */
    public final class Sieve {
        private final Set<String> matched = ConcurrentHashMap.newKeySet();

        public boolean admitsSchema(String schema) {
            return admits(Group.SCHEMAS, List.of(schema));
        }

        /** For any kind but a trigger. */
        public boolean admits(SchemaObject object) {
            Group group = object.kind().isTableLike()
                    ? Group.TABLES
                    : object.kind().isRoutine() ? Group.ROUTINES : Group.EVENTS;
            return admits(group, List.of(object.schema(), object.name()));
        }

        public boolean admits(Account account) {
            return admits(Group.USERS, account.path());
        }

        public boolean admitsTrigger(String schema, String table, String trigger) {
            return admits(Group.TRIGGERS, List.of(schema, table, trigger));
        }

        /** Whether an exclusion names it, whatever the inclusions say. */
        public boolean excludes(Account account) {
            return rules.stream()
                    .anyMatch(rule -> rule.group() == Group.USERS && !rule.include() && matches(rule, account.path()));
        }

        /** A warning for each entry that nothing has matched. */
        public List<String> unmatched() {
            return rules.stream()
                    .flatMap(rule -> rule.entries().values().stream()
                            .filter(written -> !matched.contains(rule.option() + written))
                            .map(written ->
                                    "The entry \"%s\" of %s matches nothing.".formatted(written, rule.option())))
                    .toList();
        }

        private boolean admits(Group group, List<String> path) {
            boolean admitted = true;
            for (Rule rule : rules) {
                admitted &= rule.group() != group || matches(rule, path) == rule.include();
            }
            return admitted;
        }

        private boolean matches(Rule rule, List<String> path) {
            boolean found = false;
            for (int parts = 1; parts <= path.size(); parts++) {
                String written = rule.entries().get(rule.group().folded(path.subList(0, parts)));
                if (written != null) {
                    matched.add(rule.option() + written);
                    found = true;
                }
            }
            return found;
        }
    }
}
