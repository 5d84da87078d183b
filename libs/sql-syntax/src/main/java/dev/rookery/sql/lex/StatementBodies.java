package dev.rookery.sql.lex;

import dev.rookery.sql.Dialect;
import java.util.List;

/** The statements that hold semicolons in the dialects that have no DELIMITER. */
public final class StatementBodies {
    private static final List<String> SQLITE_LEAD_WORDS =
            List.of("EXPLAIN", "QUERY", "PLAN", "CREATE", "TEMP", "TEMPORARY");

    private StatementBodies() {}

    /** The offset before which no semicolon ends the statement that the lexer is about to read; 0 if any does. */
    public static int end(Lexer lexer, Dialect dialect) {
        return switch (dialect) {
            case SQLITE -> sqliteTrigger(lexer);
            case POSTGRESQL -> postgresDefinition(lexer);
            case MARIADB, MYSQL, SQLSERVER, CLICKHOUSE -> 0;
        };
    }

    private static int sqliteTrigger(Lexer lexer) {
        do {
            lexer.nextCode();
        } while (SQLITE_LEAD_WORDS.stream().anyMatch(lexer::is));
        return lexer.is("TRIGGER") ? blockEnd(lexer, TokenType.WORD) : 0;
    }

    /** A routine's BEGIN ATOMIC block, or a rule's actions in parentheses. */
    private static int postgresDefinition(Lexer lexer) {
        lexer.nextCode();
        if (!lexer.is("CREATE")) {
            return 0;
        }
        boolean afterBegin = false;
        int depth = 0;
        for (TokenType type = lexer.nextCode(); type != TokenType.END; type = lexer.nextCode()) {
            if (afterBegin && lexer.is("ATOMIC")) {
                return blockEnd(lexer, TokenType.SEMICOLON);
            }
            if (type == TokenType.SEMICOLON && depth <= 0) {
                return lexer.start();
            }
            depth += type == TokenType.OPEN ? 1 : type == TokenType.CLOSE ? -1 : 0;
            afterBegin = lexer.is("BEGIN");
        }
        return lexer.end();
    }

    /** The END of a block follows a semicolon, and that of a CASE never does. */
    private static int blockEnd(Lexer lexer, TokenType before) {
        TokenType previous = before;
        for (TokenType type = lexer.nextCode(); type != TokenType.END; type = lexer.nextCode()) {
            if (previous == TokenType.SEMICOLON && lexer.is("END")) {
                break;
            }
            previous = type;
        }
        return lexer.end();
    }
}
