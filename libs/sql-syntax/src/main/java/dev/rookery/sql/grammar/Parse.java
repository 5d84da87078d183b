package dev.rookery.sql.grammar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What parsing one statement gave. */
public sealed interface Parse {
    Tokens tokens();

    record Tree(Node root) implements Parse {
        @Override
        public Tokens tokens() {
            return root.tokens();
        }
    }

    /**
     * The server would answer with a syntax error.
     *
     * @param token the index of the first token that cannot continue the statement
     * @param reason the rule that the statement breaks, if its tokens are in a possible order
     */
    record Invalid(Tokens tokens, int token, @Nullable String reason) implements Parse {
        private static final int SHOWN_CHARACTERS = 40;

        public boolean isUnclosed() {
            return tokens.type(token) == TokenType.UNCLOSED;
        }

        /** The token's text, or {@code $end}. */
        public String tokenText() {
            if (token == tokens.count()) {
                return "$end";
            }
            int length = Math.min(tokens.end(token) - tokens.start(token), 4 * SHOWN_CHARACTERS + 4);
            String text = new String(tokens.bytes(), tokens.start(token), length, UTF_8);
            boolean fits = text.codePointCount(0, text.length()) <= SHOWN_CHARACTERS;
            return fits ? text : text.substring(0, text.offsetByCodePoints(0, SHOWN_CHARACTERS)) + "...";
        }

        public String message() {
            String near = token == tokens.count() ? "end of statement" : "'" + tokenText() + "'";
            if (reason != null) {
                return "syntax error near " + near + ": " + reason;
            }
            if (isUnclosed()) {
                return "syntax error near " + near + (tokenText().startsWith("/*") ? ": this comment" : ": this quote")
                        + " is not closed";
            }
            int release = StatementParser.releaseThatContinues(this);
            return "syntax error near " + near
                    + (release == 0
                            ? ""
                            : ": this needs MariaDB %d.%d or later".formatted(release / 10_000, release / 100 % 100));
        }

        public List<String> expected() {
            return isUnclosed() || reason != null
                    ? List.of()
                    : StatementParser.expectedAt(tokens, token).descriptions();
        }
    }

    /** The statement was not judged. */
    record Unchecked(Tokens tokens, Reason reason) implements Parse {}

    enum Reason {
        TOO_DEEP("The statement nests more than " + StatementParser.MAX_DEPTH + " levels deep, so it was not checked."),
        ORACLE_MODE("Statements under sql_mode ORACLE are split but not checked.");

        private final String message;

        Reason(String message) {
            this.message = message;
        }

        public String message() {
            return message;
        }
    }
}
