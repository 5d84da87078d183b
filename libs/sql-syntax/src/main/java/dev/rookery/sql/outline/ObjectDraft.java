package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A view, routine, trigger, event or sequence: its defining statement, and what later statements have changed. */
final class ObjectDraft {
    private final Node statement;
    private final Options options = new Options();
    private final Options tableOptions = new Options();
    private @Nullable Node body;
    private @Nullable Node definer;
    Node name;

    /** For a trigger. */
    String table = "";

    ObjectDraft(Node statement, Node name) {
        this.statement = statement;
        this.name = name;
        alter(statement);
    }

    /** Takes what a CREATE or ALTER statement sets. */
    void alter(Node change) {
        options.addAll(change.all(NodeKind.OPTION));
        options.addAll(change.all(NodeKind.CHARACTERISTIC));
        tableOptions.addAll(change.all(NodeKind.TABLE_OPTION));
        body = change.has(NodeKind.BODY) ? change.find(NodeKind.BODY) : body;
        definer = change.has(NodeKind.DEFINER) ? change.get(NodeKind.DEFINER).find(NodeKind.VALUE) : definer;
    }

    Outline.View view(SourceText source) {
        Node query = statement.get(NodeKind.QUERY);
        Node check = statement.find(NodeKind.CLAUSE);
        return new Outline.View(
                name.value(),
                Nodes.columnNames(statement.find(NodeKind.COLUMNS)),
                query.collapsedText(),
                options.value("algorithm"),
                options.value("sql_security"),
                Nodes.textOf(definer),
                check == null ? null : check.has("LOCAL") ? "LOCAL" : "CASCADED",
                Reads.of(query),
                Nodes.span(statement, source),
                Nodes.nameSpan(name, source));
    }

    Outline.Routine routine(SourceText source) {
        List<Outline.Parameter> parameters = statement.all(NodeKind.PARAMETER).stream()
                .map(parameter -> new Outline.Parameter(
                        Nodes.keywordOf(parameter, "IN", "OUT", "INOUT"),
                        parameter.get(NodeKind.NAME).value(),
                        parameter.get(NodeKind.VALUE).collapsedText()))
                .toList();
        Node returns = statement.find(NodeKind.RETURNS);
        return new Outline.Routine(
                name.value(),
                statement.has("PROCEDURE") ? "procedure" : "function",
                parameters,
                returns == null ? null : returns.get(NodeKind.VALUE).collapsedText(),
                body == null ? null : body.text(),
                options.flag("deterministic", "not_deterministic"),
                options.wordsOf("no_sql", "contains_sql", "reads_sql_data", "modifies_sql_data"),
                options.value("sql_security"),
                Nodes.textOf(definer),
                options.value("comment"),
                statement.has("AGGREGATE"),
                Nodes.valueOf(statement.find(NodeKind.VALUE)),
                Nodes.span(statement, source),
                Nodes.nameSpan(name, source));
    }

    Outline.Trigger trigger(SourceText source) {
        Node events = statement.get(NodeKind.EVENTS);
        String kinds = Stream.of("INSERT", "UPDATE", "DELETE")
                .filter(events::has)
                .sorted(Comparator.comparingInt(events::indexOf))
                .collect(Collectors.joining(" OR "));
        Node order = statement.find(NodeKind.CHARACTERISTIC);
        return new Outline.Trigger(
                name.value(),
                statement.has("BEFORE") ? "BEFORE" : "AFTER",
                kinds,
                table,
                Nodes.columnNames(events),
                requireNonNull(body).text(),
                order == null ? null : new Outline.TriggerOrder(Names.key(order.keyword(0)), order.value()),
                Nodes.textOf(definer),
                Nodes.span(statement, source),
                Nodes.nameSpan(name, source));
    }

    Outline.Event event(SourceText source) {
        return new Outline.Event(
                name.value(),
                options.text("on_schedule"),
                options.flag("on_completion_preserve", "on_completion_not_preserve"),
                options.wordsOf("enable", "disable", "disable_on_slave"),
                options.value("comment"),
                requireNonNull(body).text(),
                Nodes.textOf(definer),
                Nodes.span(statement, source),
                Nodes.nameSpan(name, source));
    }

    Outline.Sequence sequence(SourceText source) {
        return new Outline.Sequence(
                name.value(),
                options.value("as"),
                options.value("start"),
                options.value("increment"),
                bound("minvalue"),
                bound("maxvalue"),
                Boolean.FALSE.equals(options.flag("cache", "nocache")) ? "0" : options.value("cache"),
                options.flag("cycle", "nocycle"),
                tableOptions.valuesExcept(),
                Nodes.span(statement, source),
                Nodes.nameSpan(name, source));
    }

    private @Nullable String bound(String option) {
        return option.equals(options.lastOf(option, "no" + option, "no_" + option)) ? options.value(option) : null;
    }
}
