package dev.rookery.engines;

import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.util.List;

/** One statement, as the bytes to send, with the values of its placeholders. */
@SuppressWarnings("ArrayRecordComponent") // Passed along, never compared.
public record SqlStatement(byte[] sql, StatementShape shape, List<Parameter> parameters) {
    public static SqlStatement of(byte[] sql, Syntax syntax, List<Parameter> parameters) {
        return new SqlStatement(sql, StatementShape.of(sql, syntax), parameters);
    }
}
