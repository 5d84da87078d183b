package dev.rookery.masking.catalog;

import dev.rookery.engines.Probe;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.sql.Dialect;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The server resolves each name itself, through the session's search path. */
final class PostgresDefinitions implements Definitions {
    private static final String RELATION = """
            SELECT n.nspname AS own_schema, c.relname AS rel, c.relkind IN ('v', 'm') AS is_view, a.attname AS col,
              a.attnum < 0 AS hidden, c.relhastriggers OR c.relhasrules AS triggered,
              c.relhassubclass OR c.relkind = 'f' OR EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = c.oid) AS shares,
              CASE WHEN a.atthasdef THEN (SELECT pg_catalog.pg_get_expr(adbin, adrelid) FROM pg_catalog.pg_attrdef
                WHERE adrelid = c.oid AND adnum = a.attnum) END AS filled_by,
              CASE WHEN a.attnum = 1 AND c.relkind IN ('v', 'm') THEN pg_catalog.pg_get_viewdef(c.oid) END AS query,
              pg_catalog.current_setting('transaction_isolation') NOT LIKE 'read %%' AND (c.xmax <> 0 OR a.xmax <> 0
                OR EXISTS (SELECT FROM pg_catalog.pg_rewrite r WHERE r.ev_class = c.oid AND r.xmax <> 0)) AS outdated,
              c.oid AS id, CASE WHEN pg_catalog.row_number() OVER (ORDER BY a.attnum) = 1 AND %s THEN %s END AS stamp
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND NOT a.attisdropped
            WHERE c.oid = pg_catalog.to_regclass(?) ORDER BY a.attnum""".formatted(PostgresStamps.POSSIBLE, PostgresStamps.ofRelation("c.oid"));
    private static final String FUNCTIONS = """
            SELECT p.pronamespace = 11 AS built_in, l.lanname IN ('c', 'internal') AS compiled,
              p.provolatile = 'i' AS immutable, p.proretset AS gives_rows, s.stamp
            FROM (SELECT CASE WHEN %s THEN %s END AS stamp) s
            LEFT JOIN (pg_catalog.pg_proc p JOIN pg_catalog.pg_language l ON l.oid = p.prolang) ON p.proname = ?""";

    private static final String OF_A_ROW = """
            SELECT 1 FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_type t ON t.oid = p.proargtypes[0]
            WHERE p.proname = ? AND p.proname <> 'count' AND t.typtype IN ('c', 'p') AND t.typname NOT LIKE 'any%range'
              AND p.prokind <> 'w' AND NOT EXISTS (SELECT FROM pg_catalog.pg_aggregate WHERE aggfnoid = p.oid AND aggkind <> 'n')""";

    // Above this isolation a query reads an old catalogue.
    private static final String ANY_TRIGGER = """
            SELECT 1 WHERE EXISTS (SELECT FROM pg_catalog.%s)
              OR pg_catalog.current_setting('transaction_isolation') NOT LIKE 'read %%'""";

    private final SqlSession session;
    private final PostgresStamps stamps = new PostgresStamps();

    PostgresDefinitions(SqlSession session) {
        this.session = session;
    }

    @Override
    public Stamped<Optional<Definition>> relation(List<String> name) {
        String quoted = name.stream()
                .skip(Math.max(0, name.size() - 2))
                .map(session::quote)
                .collect(Collectors.joining("."));
        List<TextRow> rows = name.contains("") ? List.of() : TextRow.query(session, RELATION, quoted);
        // A transaction with one snapshot reads the catalogue as it was, but runs statements on it as it is.
        if (rows.isEmpty() || rows.stream().anyMatch(row -> row.flag("outdated"))) {
            return Stamped.once(Optional.empty());
        }
        TextRow first = rows.getFirst();
        String schema = first.text("own_schema");
        List<Definition.Part> columns = rows.stream()
                .map(row -> new Definition.Part(
                        row.text("col"), row.flag("hidden"), Ddl.names(row.text("filled_by"), session.syntax()), false))
                .toList();
        Set<Definition.Trait> traits = EnumSet.noneOf(Definition.Trait.class);
        boolean serversOwn = schema.matches("pg_catalog|information_schema")
                || first.text("rel").matches("pg_stat_statements(_info)?");
        if (first.flag("is_view") && !serversOwn) {
            traits.add(Definition.Trait.VIEW);
        }
        if (first.flag("shares")) {
            traits.add(Definition.Trait.SHARES_ROWS);
        }
        if (first.flag("triggered")) {
            traits.add(Definition.Trait.TRIGGERS);
        }
        String query = String.join("", TextRow.texts(rows, "query"));
        Optional<Definition> found = Optional.of(new Definition(schema, first.text("rel"), columns, traits, query, ""));
        String stamp = first.optional("stamp");
        return stamp == null
                ? Stamped.once(found)
                : Stamped.lasting(found, PostgresStamps.relation(quoted, first.text("id"), stamp));
    }

    @Override
    public List<Probe> probes(Set<Stamp> held) {
        return List.of(stamps.probe(held));
    }

    /** The function takes a reader's lock, and needs no privilege, whose lack would abort the transaction. */
    @Override
    public void awaitDdl(Set<Stamp> held, boolean writes) {
        String sizes = held.stream()
                .map(stamp -> ((PostgresStamps.Check) stamp).oid())
                .filter(oid -> !oid.isEmpty())
                .map(oid -> "pg_catalog.pg_relation_size('" + oid + "')")
                .collect(Collectors.joining(","));
        if (!sizes.isEmpty()) {
            TextRow.query(session, "SELECT " + sizes);
        }
    }

    @Override
    public void forget() {
        stamps.forget();
    }

    @Override
    public boolean takesRow(String function) {
        return !TextRow.query(session, OF_A_ROW, function).isEmpty();
    }

    /** A TRUNCATE can reach tables that it does not name. */
    @Override
    public boolean hasTriggersOn(String verb) {
        String triggers = verb.equals("TRUNCATE")
                ? "pg_trigger WHERE tgtype & 32 <> 0 AND tgenabled <> 'D'"
                : "pg_event_trigger WHERE evtenabled <> 'D'";
        return !TextRow.query(session, ANY_TRIGGER.formatted(triggers)).isEmpty();
    }

    /** Any overload in any schema counts. A name that no function has is syntax, or the server will say so. */
    @Override
    public Stamped<Behaviour> function(String name, boolean asTable) {
        String own = name.substring(name.lastIndexOf('.') + 1);
        List<TextRow> rows = TextRow.query(
                session, FUNCTIONS.formatted(PostgresStamps.POSSIBLE, PostgresStamps.ofFunction(own)), own);
        Behaviour behaviour = behaviour(own, rows.getFirst().optional("built_in") == null ? List.of() : rows);
        String stamp = rows.getFirst().optional("stamp");
        return stamp == null
                ? Stamped.once(behaviour)
                : Stamped.lasting(behaviour, PostgresStamps.function(own, stamp));
    }

    private static Behaviour behaviour(String own, List<TextRow> overloads) {
        Behaviour behaviour = Behaviour.PLAIN;
        for (TextRow overload : overloads) {
            if (!(overload.flag("built_in") || overload.flag("compiled"))
                    || !(overload.flag("immutable") || BuiltIns.has(Dialect.POSTGRESQL, own))) {
                return Behaviour.UNSEEN;
            }
            behaviour = overload.flag("gives_rows") ? Behaviour.ROWS : behaviour;
        }
        return behaviour;
    }
}
