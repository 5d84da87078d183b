package dev.rookery.lsp;

import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.tree.Node;
import org.eclipse.lsp4j.Location;
import org.jspecify.annotations.Nullable;

/**
 * One name in a document.
 *
 * @param definition what it names, if this is the place that defines it
 */
record Occurrence(
        Symbol symbol,
        Document document,
        ParsedStatement statement,
        Node name,
        @Nullable Node definition) {
    int start() {
        return name.start() + statement.shift();
    }

    boolean touches(int offset) {
        return start() <= offset && offset <= name.end() + statement.shift();
    }

    Location location() {
        return new Location(document.uri, document.range(statement, name));
    }
}
