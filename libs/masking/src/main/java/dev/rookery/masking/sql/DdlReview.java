package dev.rookery.masking.sql;

import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.lineage.Field;
import dev.rookery.masking.lineage.Relation;
import dev.rookery.masking.lineage.Trace;
import dev.rookery.masking.parse.Words;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Refuses DDL that would give a protected value another name, copy it, test it, or leave code behind that could. */
final class DdlReview {
    private static final String[] OBJECTS = "TABLE TABLES VIEW INDEX SCHEMA DATABASE SEQUENCE".split(" ");
    private static final String[] BEFORE_OBJECT = """
            OR REPLACE TEMP TEMPORARY GLOBAL LOCAL UNLOGGED UNIQUE FULLTEXT SPATIAL CLUSTERED NONCLUSTERED MATERIALIZED
            ONLINE IGNORE ALGORITHM = UNDEFINED MERGE TEMPTABLE SQL SECURITY DEFINER INVOKER""".split("\\s+");
    private static final String[] MOVES_ROWS =
            "INHERIT INHERITS EXCHANGE ATTACH DETACH SWITCH CLONE UNION CONNECTION DIRECTORY IMPORT HISTORY_TABLE"
                    .split(" ");
    private static final String[] RESHAPES = "RENAME SCHEMA PARTITION CHECK USING WHERE UPDATE GENERATED AS".split(" ");
    private static final Pattern OWN_ROWS_ENGINE =
            Pattern.compile("(?i)innodb|myisam|aria|memory|(?!replicated|shared)\\w*MergeTree|\\w*Log");

    private final Words words;
    private final Mentions mentions;
    private final Trace trace;
    private final Function<byte[], Verdict> queries;

    DdlReview(Words words, Mentions mentions, Trace trace, Function<byte[], Verdict> queries) {
        this.words = words;
        this.mentions = mentions;
        this.trace = trace;
        this.queries = queries;
    }

    void check() {
        int kind = 1;
        while (words.is(kind, BEFORE_OBJECT)) {
            kind++;
        }
        if (!words.is(kind, OBJECTS)) {
            throw refusal("only the DDL of tables, views, indexes, sequences and schemas can be followed");
        }
        int name = endOfName(kind + 1);
        if (words.is(0, "RENAME")) {
            refuseAny(mentions.anyProtectedTable(kind + 1), "rename a table");
            // Once a temporary table is renamed, the next pair finds the stored one.
            for (int at = name; at < words.size() && words.has(","); at++) {
                refuseAny(mentions.hiddenTable(at), "rename a table");
            }
        } else if (words.is(kind, "SCHEMA", "DATABASE")) {
            // A CREATE SCHEMA can hold other statements.
            if (words.has("RENAME", "TEMPLATE", "ENGINE", "TABLE", "VIEW", "TRIGGER", "INDEX", "TRANSFER", "AS")) {
                throw refusal("the statement could put protected columns into another schema");
            }
        } else if (words.is(kind, "VIEW") && words.topLevel(name, "AS") > 0) {
            view(name);
        } else {
            table(kind, name);
        }
    }

    private int endOfName(int from) {
        int at = from;
        while (words.is(at, "IF", "NOT", "EXISTS", "ONLY", "CONCURRENTLY")) {
            at++;
        }
        while (words.is(at + 1, ".")) {
            at += 2;
        }
        if (at >= words.size() || !words.get(at).isName() || words.is(at + 1, "..")) {
            throw refusal("the object's name could not be found in the statement");
        }
        return at;
    }

    /**
     * A view is followed when it is read. But if a caller could define one that renames a protected column, it could
     * swap it in, on a second connection, between the check of a query and its run.
     */
    private void view(int name) {
        Relation outputs = query(words.topLevel(name, "AS") + 1);
        if (words.dialect() != Dialect.POSTGRESQL && !words.dialect().isMySqlFamily()) {
            // These servers bind a view's names anew at each use, so later DDL could turn them to a protected column.
            refuseAny(mentions.anyProtectedTable(name + 1), "leave a view whose meaning can change");
        }
        if (words.dialect() == Dialect.POSTGRESQL && words.is(2, "REPLACE")) {
            // A materialized view keeps the old values, but would be followed through the new definition.
            refuseAny(mentions.protectedTable(name).map(Mentions::taint), "hide where stored rows came from");
        }
        boolean keepsNames = outputs.rest() == null && !words.has("MATERIALIZED") && words.is(name + 1, "AS");
        for (Field field : outputs.fields()) {
            keepsNames &= !field.taint().isProtected()
                    || (field.taint().level() == Taint.Level.BARE
                            && trace.terms().rules().protectsEverywhere(field.name()));
        }
        if (!keepsNames && outputs.all().isProtected()) {
            throw Refusals.of(
                    "the view would show a value under a name that no rule protects, and "
                            + outputs.all().cause(),
                    "Select the column as it is, or leave it out.");
        }
    }

    private void table(int kind, int name) {
        int query = IntStream.range(name, words.size())
                .filter(at -> words.is(at, "SELECT")
                        || (words.is(at, "WITH", "VALUES", "TABLE", "EXECUTE", "(") && startsQuery(at)))
                .findFirst()
                .orElse(words.size());
        if (query < words.size()) {
            if (!words.is(0, "CREATE") || words.get(query).depth() > 0) {
                throw refusal("a query in this place cannot be followed");
            }
            Taint copied = query(query).all();
            if (copied.isProtected()) {
                throw Refusals.copy(copied);
            }
        }
        refuseAny(mentions.variableInDoubt(), "keep a variable's value");
        // MariaDB allows no stored function in a table's definition.
        int body = words.is(kind, "INDEX") ? indexed(kind, name) : name;
        if (!words.dialect().isMySqlFamily()) {
            mentions.unseenFunction(body + 1).ifPresent(function -> {
                throw Refusals.copy(function);
            });
        }
        for (int at = name + 1; at < query; at++) {
            checkOtherTable(at);
        }
        if (words.is(0, "ALTER") || words.is(kind, "INDEX")) {
            mentions.protectedTable(body)
                    .ifPresent(table -> altered(table, body, words.is(kind, "INDEX") && words.is(0, "CREATE")));
        }
    }

    /** PostgreSQL's ALTER INDEX has no ON, and renames a table just as well. */
    private int indexed(int kind, int name) {
        int on = words.topLevel(kind, "ON");
        return on < 0 ? name : endOfName(on + 1);
    }

    private boolean startsQuery(int at) {
        if (words.is(at, "(")) {
            return words.get(at).depth() == 0 && words.is(at + 1, "SELECT", "WITH", "TABLE");
        }
        boolean definesCommonTable = words.is(at + 1, "RECURSIVE") || words.is(at + 2, "AS", "(");
        return words.is(at - 1, "AS", "(")
                || words.is(at, "TABLE")
                || (words.is(at, "VALUES") && words.get(at).depth() == 0)
                || (words.is(at, "WITH") && definesCommonTable && !words.is(at + 1, "("));
    }

    private Relation query(int at) {
        Verdict verdict = queries.apply(words.query(at));
        Optional.ofNullable(verdict.touched()).ifPresent(trace::touch);
        if (verdict.runsUnseenCode() && verdict.touched() != null) {
            trace.unseenCode(verdict.touched().cause());
        }
        return verdict.outputs();
    }

    private void checkOtherTable(int at) {
        int engine = words.is(at + 1, "=") ? at + 2 : at + 1;
        boolean option = words.get(at).depth() == 0 && !words.is(at - 1, "ADD", "DROP", "COLUMN", "MODIFY");
        if (option
                && (words.is(at, MOVES_ROWS)
                        || (words.is(at, "ENGINE")
                                && engine < words.size()
                                && !OWN_ROWS_ENGINE
                                        .matcher(words.get(engine).name())
                                        .matches()))) {
            throw refusal("the table could show another table's rows under other names");
        }
        if (words.is(at, "OF", "TO", "FROM") && option) {
            refuseAny(mentions.anyProtectedTable(at + 1), "share a table's rows");
        }
        if (words.is(at, "REFERENCES")) {
            // A key on a protected column tests guesses, and ON UPDATE CASCADE copies values.
            int parent = endOfName(at + 1);
            refuseAny(mentions.hiddenTable(parent), "tie a column to another");
            int end = parent + 1;
            while (words.is(parent + 1, "(") && end < words.size() && !words.is(end, ")")) {
                end++;
            }
            List<String> keys = words.names(parent + 1, end);
            if (keys.isEmpty() && mentions.protectedTable(parent).isPresent()) {
                throw Refusals.of("the key that REFERENCES leaves unnamed may be protected", "Name its columns.");
            }
            mentions.protectedTable(parent)
                    .ifPresent(table -> keys.forEach(key -> refuseAny(column(table, key), "tie a column to another")));
        }
    }

    private void altered(Relation table, int name, boolean newIndex) {
        trace.touch(Mentions.taint(table));
        for (int at = name + 1; at < words.size(); at++) {
            boolean plainKey =
                    newIndex && words.get(at).depth() == 1 && words.is(at - 1, "(", ",") && words.is(at + 1, ",", ")");
            if (words.get(at).isName() && !plainKey) {
                refuseAny(column(table, words.get(at).name()), "rename, copy or test a column");
            }
            boolean renamesPart = words.is(at, "RENAME") && words.is(at + 1, "COLUMN", "INDEX", "KEY", "CONSTRAINT");
            boolean wholeRow =
                    words.get(at).name().equalsIgnoreCase(words.get(name).name()) && !words.is(at - 1, "REFERENCES");
            boolean filters = words.dialect() == Dialect.CLICKHOUSE && words.is(at, RESHAPES);
            if (wholeRow || filters || (words.is(at, "RENAME", "SCHEMA", "PARTITION", "ENGINE") && !renamesPart)) {
                refuseAny(Optional.of(Mentions.taint(table)), "rename or reshape a table");
            }
        }
    }

    private static Optional<Taint> column(Relation table, String name) {
        return Stream.concat(table.fields().stream(), table.hidden().stream())
                .filter(field -> field.keys().contains(Field.fold(name)))
                .map(Field::taint)
                .filter(Taint::isProtected)
                .findFirst();
    }

    private static void refuseAny(Optional<Taint> found, String effect) {
        if (found.isPresent()) {
            throw refusal("the statement could %s, and %s"
                    .formatted(effect, found.get().cause()));
        }
    }

    private static RookeryException refusal(String why) {
        return Refusals.of(why, "Use a connection without mask rules for this statement.");
    }
}
