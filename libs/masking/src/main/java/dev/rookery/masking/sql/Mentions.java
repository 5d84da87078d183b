package dev.rookery.masking.sql;

import dev.rookery.masking.catalog.Definition;
import dev.rookery.masking.catalog.Definitions;
import dev.rookery.masking.lineage.Field;
import dev.rookery.masking.lineage.Functions;
import dev.rookery.masking.lineage.Lineage;
import dev.rookery.masking.lineage.Relation;
import dev.rookery.masking.lineage.Tables;
import dev.rookery.masking.lineage.Trace;
import dev.rookery.masking.parse.Words;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What can be told of a statement from its words alone: each name in it is tried as a table and as a function. */
final class Mentions {
    private static final int MOST_NAMES = 400;
    private static final String[] NO_FUNCTIONS = """
            SELECT FROM JOIN ON USING WHERE AND OR NOT IN EXISTS ANY ALL AS OVER VALUES UNION BY WHEN THEN ELSE CASE
            HAVING DISTINCT CONVERT CHAR DECIMAL DATE YEAR MONTH DAY""".split("\\s+");

    private final Words words;
    private final Tables tables;
    private final Trace trace;

    Mentions(Words words, Tables tables, Trace trace) {
        this.words = words;
        this.tables = tables;
        this.trace = trace;
    }

    /** The table or view whose name ends at this word, if any of its columns is protected. */
    Optional<Relation> protectedTable(int index) {
        if (index < 0 || index >= words.size() || !words.get(index).isName()) {
            return Optional.empty();
        }
        return Lineage.ofStored(words.dottedName(index), tables, trace)
                .filter(table -> table.all().isProtected()
                        || table.hidden().stream()
                                .anyMatch(column -> column.taint().isProtected()));
    }

    /** Of the first protected table that is named from this word on. */
    Optional<Taint> anyProtectedTable(int from) {
        if (Set.copyOf(words.names(from, words.size())).size() > MOST_NAMES) {
            return Optional.of(Taint.unknown("it holds more than " + MOST_NAMES + " names"));
        }
        return IntStream.range(from, words.size())
                .mapToObj(this::protectedTable)
                .flatMap(Optional::stream)
                .map(Mentions::taint)
                .findFirst();
    }

    /** If a temporary table's name ends at this word: what it hides cannot be asked for. */
    Optional<Taint> hiddenTable(int index) {
        return Optional.of(index)
                .filter(at -> words.get(at).isName())
                .flatMap(at -> tables.find(words.dottedName(at)))
                .filter(table -> table.definition().has(Definition.Trait.SHADOWS))
                .map(table -> Taint.unknown(
                        "the temporary table `" + table.definition().name() + "` may hide a stored one"));
    }

    static Taint taint(Relation table) {
        return table.hidden().stream().map(Field::taint).reduce(table.all(), Taint::or);
    }

    /** The functions that are called from this word on. In PostgreSQL a name after a dot may be one. */
    List<String> calls(int from) {
        return IntStream.range(from, words.size())
                .filter(index -> words.get(index).isName() && !words.is(index, NO_FUNCTIONS))
                .filter(index ->
                        words.is(index + 1, "(") || (words.dialect() == Dialect.POSTGRESQL && words.is(index - 1, ".")))
                .filter(index -> !words.is(index - 2 * words.dottedName(index).size() + 1, "INTO", "REFERENCES"))
                .mapToObj(index -> String.join(".", words.dottedName(index)))
                .distinct()
                .toList();
    }

    Optional<Taint> unseenFunction(int from) {
        calls(from).forEach(Functions::refuseIfItRunsSql);
        return calls(from).stream()
                .filter(name -> tables.function(name, false) == Definitions.Behaviour.UNSEEN)
                .map(name -> trace.unseenCode("`" + name + "` is not a built-in function whose sources are known"))
                .findFirst();
    }

    Optional<Taint> variableInDoubt() {
        boolean named = IntStream.range(0, words.size())
                .anyMatch(index -> words.get(index).text().matches("(?s)@[^@].*"));
        return named && trace.terms().variablesInDoubt()
                ? Optional.of(Taint.unknown("a variable can hold anything once a routine or trigger has run"))
                : Optional.empty();
    }

    /** For a statement whose expressions are not followed, and so must read nothing. */
    void requireNoReads(int from) {
        if (IntStream.range(from, words.size())
                .anyMatch(index ->
                        words.is(index, "SELECT", "TABLE") && words.get(index).depth() > 0)) {
            throw Refusals.of("a subquery in this kind of statement cannot be followed", "Run the query on its own.");
        }
        unseenFunction(from).ifPresent(function -> {
            throw Refusals.copy(function);
        });
    }
}
