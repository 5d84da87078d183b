package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.SyntaxFiles;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.lex.Vocabulary;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** Parses one MariaDB statement by recursive descent through the rules of the syntax files. Thread-safe. */
public final class StatementParser {
    /** How deep expressions, queries, joins and blocks may lie within one another. A subquery takes two or three levels. */
    public static final int MAX_DEPTH = 400;

    private static final Rule STATEMENT;
    private static final List<Integer> RELEASES;

    static {
        GrammarReader reader = new GrammarReader(SyntaxFiles.rules());
        STATEMENT = reader.read("whole_statement");
        RELEASES = reader.releases();
    }

    private StatementParser() {}

    public static Parse parse(Tokens tokens) {
        if (!tokens.mode().oracle()) {
            return parseStandard(tokens);
        }
        // A SET reads alike in both modes, and may leave ORACLE mode.
        return tokens.keyword(0).equals("SET") && parseStandard(tokens) instanceof Parse.Tree tree
                ? tree
                : new Parse.Unchecked(tokens, Parse.Reason.ORACLE_MODE);
    }

    private static Parse parseStandard(Tokens tokens) {
        Cursor cursor = new Cursor(tokens, tokens.symbols(), tokens.syntax().versionId());
        try {
            return STATEMENT.match(cursor)
                    ? new Parse.Tree(cursor.nodesFrom(0)[0])
                    : new Parse.Invalid(tokens, Math.min(cursor.reached, tokens.count()), null);
        } catch (Objection e) {
            return new Parse.Invalid(tokens, e.token, e.getMessage());
        } catch (Nested.TooDeep e) {
            return new Parse.Unchecked(tokens, Parse.Reason.TOO_DEEP);
        }
    }

    /** What could follow the tokens before {@code index}; nothing if those hold an error already. */
    public static Expected expectedAt(Tokens tokens, int index) {
        short[] symbols = Arrays.copyOf(tokens.symbols(), index + 1);
        symbols[index] = (short) Vocabulary.PROBE;
        Cursor cursor = new Cursor(tokens, symbols, tokens.syntax().versionId());
        try {
            STATEMENT.match(cursor);
        } catch (Nested.TooDeep | Objection e) {
            return Expected.of(Set.of(), Set.of());
        }
        return Expected.of(cursor.expectedTokens(), cursor.expectedKinds());
    }

    /** The oldest later release in which the statement is valid, or else gets past the error; 0 if there is none. */
    static int releaseThatContinues(Parse.Invalid error) {
        int continues = 0;
        for (int release : RELEASES) {
            if (release > error.tokens().syntax().versionId()) {
                Parse later = parse(error.tokens().forVersion(release));
                if (later instanceof Parse.Tree) {
                    return release;
                }
                boolean further = later instanceof Parse.Invalid other
                        && other.tokens().start(other.token()) > error.tokens().start(error.token());
                continues = continues == 0 && further ? release : continues;
            }
        }
        return continues;
    }
}
