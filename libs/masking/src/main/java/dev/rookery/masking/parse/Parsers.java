package dev.rookery.masking.parse;

import dev.rookery.masking.model.Parsed;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.grammar.StatementParser;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import java.util.Set;

/** Turns a query or a change into the model: MariaDB's with Rookery's own parser, the others with JSqlParser. */
public final class Parsers {
    private Parsers() {}

    /** @throws Unreadable if the text is neither, or has a part that the model lacks */
    public static Parsed read(byte[] sql, Syntax syntax, SqlMode mode) {
        if (!syntax.dialect().isMySqlFamily()) {
            return LibraryParser.read(Words.of(sql, syntax));
        }
        return switch (StatementParser.parse(
                new Tokens(withoutLoneReturns(sql), 0, sql.length, mode, syntax.versionId()))) {
            case Parse.Tree tree
            when tree.tokens().hasVersionedComment() -> throw new Unreadable("the statement has a versioned comment");
            case Parse.Tree(Node root) -> new Parsed(new MariaDbReader().statement(root), Set.of());
            // MySQL has syntax that MariaDB lacks, such as LATERAL.
            case Parse.Invalid invalid
            when syntax.dialect() == Dialect.MYSQL -> LibraryParser.read(Words.of(sql, syntax));
            case Parse.Invalid invalid -> throw new Unreadable("the statement has a " + invalid.message());
            case Parse.Unchecked unchecked ->
                throw new Unreadable("the statement nests too deeply or is in ORACLE mode");
        };
    }

    /** The parser reads scripts, where a lone carriage return ends a comment. For the server it does not. */
    private static byte[] withoutLoneReturns(byte[] sql) {
        byte[] copy = sql.clone();
        for (int i = 0; i < copy.length; i++) {
            copy[i] = copy[i] == '\r' ? (byte) ' ' : copy[i];
        }
        return copy;
    }
}
