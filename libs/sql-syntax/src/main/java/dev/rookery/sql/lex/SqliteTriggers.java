package dev.rookery.sql.lex;

import java.util.List;

/** SQLite has no DELIMITER, and a trigger is its one statement that holds semicolons. */
public final class SqliteTriggers {
    private static final List<String> LEAD_WORDS = List.of("EXPLAIN", "QUERY", "PLAN", "CREATE", "TEMP", "TEMPORARY");

    private SqliteTriggers() {}

    /**
     * The offset before which no semicolon ends the statement that the lexer is about to read; 0 unless it creates a
     * trigger. The END of the body follows a semicolon, and that of a CASE never does.
     */
    public static int bodyEnd(Lexer lexer) {
        do {
            lexer.nextCode();
        } while (isLeadWord(lexer));
        if (!lexer.is("TRIGGER")) {
            return 0;
        }
        TokenType previous = TokenType.WORD;
        for (TokenType type = lexer.nextCode(); type != TokenType.END; type = lexer.nextCode()) {
            if (previous == TokenType.SEMICOLON && lexer.is("END")) {
                break;
            }
            previous = type;
        }
        return lexer.end();
    }

    private static boolean isLeadWord(Lexer lexer) {
        for (String word : LEAD_WORDS) {
            if (lexer.is(word)) {
                return true;
            }
        }
        return false;
    }
}
