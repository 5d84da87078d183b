package dev.rookery.masking.catalog;

import dev.rookery.engines.Probe;
import dev.rookery.engines.TextRow;
import java.util.HashSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether PostgreSQL's catalogue has changed. A query of it takes longer to plan than a small read takes to run,
 * and a pooler would lose a prepared one. So the probe plans it only if some transaction has ended since the last.
 */
final class PostgresStamps {
    /** Above this isolation a query reads an old catalogue. And an account may have been denied the function. */
    static final String POSSIBLE = """
            pg_catalog.current_setting('transaction_isolation') LIKE 'read %'
              AND pg_catalog.has_function_privilege('pg_catalog.query_to_xml(text,bool,bool,text)', 'execute')""";
    // Any change to a column gives its row a new xmin.
    private static final String OF_RELATION = """
            (SELECT pg_catalog.concat_ws(' ', s.relnamespace::pg_catalog.regnamespace, s.relkind, s.relhassubclass,
              s.relhastriggers, s.relhasrules, CASE WHEN s.relkind IN ('v', 'm') THEN pg_catalog.pg_get_viewdef(s.oid) END,
              ARRAY(SELECT xmin FROM pg_catalog.pg_attribute WHERE attrelid = %1$s ORDER BY attnum))
            FROM pg_catalog.pg_class s WHERE s.oid = %1$s)""";
    private static final String OF_FUNCTION =
            "ARRAY(SELECT xmin FROM pg_catalog.pg_proc WHERE proname = %s ORDER BY oid)::text";
    // A standby does not list the transactions that are running, so one could end and leave the text as it was.
    private static final Pattern COMPLETE = Pattern.compile("(\\d+):\\1:|\\d+:\\d+:.+");
    private static final int LONGEST_SNAPSHOT = 2_000;

    /** @param condition on the catalogue, as it stands within a literal */
    record Check(@Nullable String nameLiteral, String oid, String condition) implements Stamp {}

    private record Built(Set<Stamp> stamps, String known, Probe probe) {}

    private final Set<Stamp> heldThen = new HashSet<>();
    private String lastSnapshot = "";
    private @Nullable Built last;

    /** The expression whose value {@link #relation} takes. */
    static String ofRelation(String oid) {
        return OF_RELATION.formatted(oid);
    }

    static String ofFunction(String name) {
        return OF_FUNCTION.formatted(literal(name));
    }

    static Stamp relation(String quotedName, String oid, String value) {
        return new Check(literal(quotedName), oid, condition(ofRelation("'" + oid + "'"), value));
    }

    static Stamp function(String name, String value) {
        return new Check(null, "", condition(ofFunction(name), value));
    }

    Probe probe(Set<Stamp> stamps) {
        String known = heldThen.containsAll(stamps) ? lastSnapshot : "";
        Built built = last;
        if (built == null || !built.known().equals(known) || !built.stamps().equals(stamps)) {
            built = new Built(stamps, known, probe(stamps, known));
            last = built;
        }
        return built.probe();
    }

    private Probe probe(Set<Stamp> stamps, String known) {
        String snapshot = "pg_catalog.txid_current_snapshot()";
        StringBuilder query = new StringBuilder("SELECT " + snapshot + " AS now");
        StringJoiner conditions =
                new StringJoiner(" AND ", "pg_catalog.query_to_xml(E'SELECT WHERE ", "',true,true,'')");
        int names = 0;
        for (Stamp stamp : stamps) {
            Check check = (Check) stamp;
            conditions.add(check.condition());
            // What a name means also depends on the session.
            if (check.nameLiteral() != null) {
                query.append(",pg_catalog.to_regclass(" + check.nameLiteral() + ")::oid AS r" + names++);
            }
        }
        query.append(
                ",CASE WHEN pg_catalog.concat(" + snapshot + ")<>'" + known + "' THEN " + conditions + " END AS same");
        return new Probe(query.toString(), rows -> passes(stamps, known, rows.getFirst()));
    }

    void forget() {
        heldThen.clear();
    }

    private boolean passes(Set<Stamp> stamps, String known, TextRow row) {
        int names = 0;
        for (Stamp stamp : stamps) {
            Check check = (Check) stamp;
            if (check.nameLiteral() != null && !check.oid().equals(row.text("r" + names++))) {
                return false;
            }
        }
        String now = row.text("now");
        if (now.equals(known)) {
            return true;
        }
        if (row.text("same").isEmpty()) {
            return false;
        }
        if (now.length() <= LONGEST_SNAPSHOT && COMPLETE.matcher(now).matches()) {
            if (!now.equals(lastSnapshot)) {
                heldThen.clear();
                lastSnapshot = now;
            }
            heldThen.addAll(stamps);
        }
        return true;
    }

    /** As it stands within a literal. */
    private static String condition(String expression, String value) {
        return escaped(expression + "=" + literal(value));
    }

    private static String literal(String text) {
        return "E'" + escaped(text) + "'";
    }

    /** In the one form that the driver and every setting of the server read alike. */
    private static String escaped(String text) {
        return text.replace("\\", "\\134").replace("'", "\\047");
    }
}
