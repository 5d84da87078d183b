package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules of partitioning that the server enforces while it parses. */
final class PartitionChecks {
    private static final Set<String> CHANGING_KEYWORDS = Set.of(
            "NOW",
            "CURDATE",
            "CURTIME",
            "SYSDATE",
            "CURRENT_DATE",
            "CURRENT_TIME",
            "CURRENT_TIMESTAMP",
            "LOCALTIME",
            "LOCALTIMESTAMP",
            "UTC_DATE",
            "UTC_TIME",
            "UTC_TIMESTAMP",
            "CURRENT_USER",
            "CURRENT_ROLE",
            "USER",
            "@@");
    private static final Set<String> CHANGING_FUNCTIONS = Set.of(
            "RAND",
            "UUID",
            "UUID_SHORT",
            "SYS_GUID",
            "CONNECTION_ID",
            "DATABASE",
            "LAST_INSERT_ID",
            "FOUND_ROWS",
            "ROW_COUNT",
            "SLEEP",
            "GET_LOCK",
            "LOAD_FILE");

    private PartitionChecks() {}

    static void checkRepeatable(Node expression) {
        Tokens tokens = expression.tokens();
        Set<Integer> names = new HashSet<>();
        expression.walk(node -> {
            if (node.kind() == NodeKind.NAME) {
                names.add(node.first());
            }
        });
        for (int at = expression.first(); at < expression.limit(); at++) {
            boolean changing = names.contains(at)
                    ? tokens.type(at + 1) == TokenType.OPEN
                            && CHANGING_FUNCTIONS.contains(tokens.value(at).toUpperCase(Locale.ROOT))
                    : tokens.type(at) == TokenType.AT_NAME || CHANGING_KEYWORDS.contains(tokens.keyword(at));
            if (changing) {
                throw new Objection(at, "partitioning cannot depend on chance, time or the session");
            }
        }
    }

    static void checkCounts(Node partitioning) {
        List<Node> partitions = partitioning.all(NodeKind.PARTITION);
        if (partitions.isEmpty()) {
            return;
        }
        if (declaredCount(partitioning, partitions.size()) != partitions.size()) {
            throw new Objection(partitioning.limit() - 1, "the number of partitions differs from PARTITIONS");
        }
        int subpartitions = partitions.getFirst().all(NodeKind.SUBPARTITION).size();
        double expected =
                subpartitions == 0 ? 0 : declaredCount(partitioning.find(NodeKind.SUBPARTITIONING), subpartitions);
        Node columns = partitioning.get(NodeKind.OPTION).find(NodeKind.COLUMNS);
        int width = columns == null ? 1 : columns.parts().size();
        for (Node partition : partitions) {
            if (partition.all(NodeKind.SUBPARTITION).size() != expected) {
                throw new Objection(partition.limit() - 1, "all partitions need the same number of subpartitions");
            }
            checkValues(partition, width);
        }
    }

    private static void checkValues(Node partition, int width) {
        for (Node tuple : partition.all(NodeKind.TUPLE)) {
            boolean isRow = partition.has("IN")
                    && !partition.tokens().keyword(tuple.first() - 1).equals("IN");
            if (width == 1 && isRow) {
                throw new Objection(tuple.first(), "rows of values need partitioning by several columns");
            }
            if (width > 1 && (tuple.parts().size() < width || (partition.has("IN") && !isRow))) {
                throw new Objection(tuple.limit() - 1, "each row of values needs one for every partitioning column");
            }
        }
    }

    private static double declaredCount(@Nullable Node clause, int otherwise) {
        Node count = clause == null ? null : clause.find(NodeKind.VALUE);
        return count == null || count.tokens().type(count.limit() - 1) != TokenType.INTEGER
                ? otherwise
                : Double.parseDouble(count.value());
    }
}
