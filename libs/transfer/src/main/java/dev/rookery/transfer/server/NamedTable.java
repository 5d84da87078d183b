package dev.rookery.transfer.server;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.sql.Names;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one table or view that an export or import names.
 *
 * @param table null for a view
 */
public record NamedTable(
        String schema,
        String name,
        List<Column> columns,
        @Nullable Table table) {
    /** @param schema empty for the session's */
    public static NamedTable find(Session session, String schema, String name) {
        String home = schema.isEmpty() ? session.value("SELECT DATABASE()") : schema;
        if (home.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The connection has no schema of its own in which to look for " + Names.quote(name) + ".",
                    "Name one: schema.table for an export, the option schema for an import.");
        }
        boolean folds = !session.value("SELECT @@lower_case_table_names").equals("0");
        Catalog catalog = new Catalog(session);
        String stored = folds
                ? catalog.schemas().stream()
                        .filter(home::equalsIgnoreCase)
                        .findFirst()
                        .orElse(home)
                : home;
        Map<String, List<Column>> columns = catalog.columns(stored);
        List<String> alike =
                columns.keySet().stream().filter(name::equalsIgnoreCase).toList();
        String found = folds && !alike.isEmpty() ? alike.getFirst() : name;
        List<Column> own = columns.get(found);
        if (own == null) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "There is no table " + Names.quote(home, name) + ".",
                    alike.isEmpty()
                            ? "Check the spelling, and that the account may see it. An import takes the file's name unless the option table is set."
                            : "The server minds letter case, and has " + Names.quoteAll(alike) + ".");
        }
        return new NamedTable(
                stored, found, own, catalog.tables(stored, columns).get(found));
    }

    public String quoted() {
        return Names.quote(schema, name);
    }
}
