package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline.Read;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The tables, stored functions and sequences that a query names. */
final class Reads {
    private final Map<List<String>, Read> found = new LinkedHashMap<>();

    /** How many enclosing WITH clauses define each name. */
    private final Map<String, Integer> commonTables = new HashMap<>();

    private Reads() {}

    static List<Read> of(Node query) {
        Reads reads = new Reads();
        reads.visit(query);
        return List.copyOf(reads.found.values());
    }

    private void visit(Node node) {
        switch (node.kind()) {
            case TABLE_NAME -> add("table_or_view", node, commonTables.getOrDefault(Names.key(node.value()), 0) > 0);
            case FUNCTION_NAME ->
                add(
                        "function",
                        node,
                        Vocabulary.builtInFunctions().contains(node.value().toUpperCase(Locale.ROOT)));
            case SEQUENCE_NAME -> add("sequence", node, false);
            case WITH -> enter(node);
            default -> {
                node.parts().forEach(this::visit);
                node.all(NodeKind.WITH).forEach(with -> with.parts().forEach(table -> count(table, -1)));
            }
        }
    }

    /** A common table sees itself and the later ones only under RECURSIVE. */
    private void enter(Node with) {
        if (with.has("RECURSIVE")) {
            with.parts().forEach(table -> count(table, 1));
            with.parts().forEach(this::visit);
        } else {
            for (Node table : with.parts()) {
                visit(table);
                count(table, 1);
            }
        }
    }

    private void count(Node commonTable, int change) {
        commonTables.merge(Names.key(commonTable.child(0).value()), change, Integer::sum);
    }

    private void add(String kind, Node name, boolean hiddenUnlessQualified) {
        String schema = name.qualifier();
        if (schema != null || !hiddenUnlessQualified) {
            found.putIfAbsent(
                    List.of(kind, Names.key(requireNonNullElse(schema, "")), Names.key(name.value())),
                    new Read(kind, schema, name.value()));
        }
    }
}
