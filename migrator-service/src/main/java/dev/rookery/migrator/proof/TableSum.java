package dev.rookery.migrator.proof;

import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** What a table held in the snapshot, and how to ask any server for the same. */
public record TableSum(SchemaObject table, List<Value> values, long rows, String checksum) {
    /** @param expression gives a column's value whole, on either server */
    public record Value(String expression, boolean floating) {}

    static TableSum of(SchemaObject table, List<Value> values, List<RowDigest> parts) {
        return new TableSum(
                table,
                values,
                parts.stream().mapToLong(RowDigest::rows).sum(),
                HexFormat.of()
                        .toHexDigits(parts.stream().mapToLong(RowDigest::sum).sum()));
    }

    /** @param from a table, with any clauses that narrow it */
    static RowDigest read(Session session, List<Value> values, String from) {
        RowDigest digest = new RowDigest(values);
        session.read(
                values.stream().map(Value::expression).collect(Collectors.joining(",", "SELECT ", " FROM ")) + from,
                digest);
        return digest;
    }
}
