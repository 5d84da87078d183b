package dev.rookery.bench;

import dev.rookery.testing.TestingServer;
import java.sql.SQLException;
import java.util.List;

/** A table of the schema shop, and its secondary indexes apart. */
record SplitDefinition(String table, String whole, List<String> keys) {
    static SplitDefinition of(TestingServer server, String table) throws SQLException {
        String create = TransferRig.secondColumn(server, "SHOW CREATE TABLE shop." + table)
                .getFirst();
        return new SplitDefinition(
                table,
                create,
                create.lines()
                        .filter(line -> line.startsWith("  KEY"))
                        .map(line -> line.replaceFirst(",$", ""))
                        .toList());
    }

    String withoutKeys() {
        return keys.stream().reduce(whole, (create, key) -> create.replace(",\n" + key, ""));
    }

    /** Empty if it has none. */
    String addingKeys() {
        return keys.isEmpty() ? "" : "ALTER TABLE " + table + " ADD " + String.join(", ADD ", keys);
    }
}
