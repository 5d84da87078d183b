package dev.rookery.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Rewrites the placeholders of a statement, for a driver that has other ones or none. */
public final class Placeholders {
    private Placeholders() {}

    /** The text of each placeholder, in order. */
    public static List<String> in(SqlStatement statement, Syntax syntax) {
        List<String> found = new ArrayList<>();
        replace(statement, syntax, placeholder -> {
            found.add(placeholder);
            return placeholder;
        });
        return found;
    }

    public static String replace(SqlStatement statement, Syntax syntax, UnaryOperator<String> replacement) {
        byte[] sql = statement.text().getBytes(UTF_8);
        StringBuilder text = new StringBuilder();
        Lexer lexer = Lexer.ofStatement(sql, syntax);
        int copied = 0;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            if (type == TokenType.PLACEHOLDER) {
                text.append(new String(sql, copied, lexer.start() - copied, UTF_8))
                        .append(replacement.apply(lexer.upperCaseText()));
                copied = lexer.end();
            }
        }
        return text.append(new String(sql, copied, sql.length - copied, UTF_8)).toString();
    }

    /** A driver would leave a placeholder without a value to the server, or a value without one unused. */
    public static void requireCount(SqlStatement statement) {
        if (!statement.parameters().isEmpty()
                && statement.shape().placeholderCount()
                        != statement.parameters().size()) {
            throw StatementFailure.parameterCount(
                    statement.shape().placeholderCount(), statement.parameters().size());
        }
    }
}
