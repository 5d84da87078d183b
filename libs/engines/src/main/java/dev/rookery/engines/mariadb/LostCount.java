package dev.rookery.engines.mariadb;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.io.ByteArrayOutputStream;
import java.util.Set;

/**
 * The rows that the caller's last statement changed, once a statement of Rookery's own, such as SHOW WARNINGS, has taken
 * its place in ROW_COUNT(). Nothing sets the server's count, so the number is written into the next statement.
 */
record LostCount(long rows) {
    // In these the function has one value throughout. Others may hold statements, with counts of their own.
    private static final Set<String> SIMPLE =
            Set.of("SELECT", "WITH", "VALUES", "SET", "DO", "INSERT", "REPLACE", "UPDATE", "DELETE", "CALL");
    private static final Set<String> READS_IT_FIRST = Set.of("IF", "CASE", "GET");

    record Mended(SqlStatement statement, ResultSink results) {}

    Mended mend(SqlStatement statement, Syntax syntax, ResultSink results) {
        String verb = statement.shape().firstWord();
        byte[] sql = statement.sql();
        String number = "CAST(" + rows + " AS SIGNED)";
        String written = "";
        ByteArrayOutputStream mended = new ByteArrayOutputStream();
        int copied = 0;
        Lexer words = Lexer.ofStatement(sql, syntax);
        boolean nameFollows = false;
        for (TokenType type = words.nextCode(); type != TokenType.END; type = words.nextCode()) {
            int start = words.start();
            if (words.is("ROW_COUNT") && !nameFollows) {
                if (READS_IT_FIRST.contains(verb)) {
                    throw refusal();
                }
                if (SIMPLE.contains(verb)
                        && words.nextCode() == TokenType.OPEN
                        && words.nextCode() == TokenType.CLOSE) {
                    mended.write(sql, copied, start - copied);
                    mended.writeBytes(number.getBytes(US_ASCII));
                    copied = words.end();
                    written = written.isEmpty() ? new String(sql, start, copied - start, UTF_8) : written;
                }
            }
            nameFollows = type == TokenType.DOT || words.is("INTO") || words.is("CALL");
        }
        if (copied == 0) {
            return new Mended(statement, results);
        }
        mended.write(sql, copied, sql.length - copied);
        return new Mended(
                SqlStatement.of(mended.toByteArray(), syntax, statement.parameters()),
                relabelled(results, number, written));
    }

    /** The server names a column after its expression. */
    private static ResultSink relabelled(ResultSink results, String sent, String written) {
        return columns -> results.startResultSet(columns.stream()
                .map(column -> new Column(column.label().replace(sent, written), column.type(), column.flags()))
                .toList());
    }

    private RuntimeException refusal() {
        return StatementFailure.unsupported(
                "The last statement changed %d rows, but the server forgot that when Rookery read its warnings or settings."
                        .formatted(rows),
                "Keep the count with SET @n = ROW_COUNT() straight after that statement, and use @n here.");
    }
}
