package dev.rookery.sql.format;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.script.Lines;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;

/**
 * How wide any run of a statement's tokens is on one line. Breaking a line never makes a run narrower, so a second
 * pass takes the same decisions as the first.
 */
final class Measure {
    /** More than any line may hold. */
    static final long ENDLESS = 1L << 32;

    private static final int NAME = 1;
    private static final int TIGHT = 2;
    private static final int COMMENTED = 4;

    private final Tokens tokens;
    private final byte[] flags;

    /** For each token, the width of all before it, with and without the gap between. */
    private final long[] toStart;

    private final long[] toEnd;
    private final int[] linesBefore;

    Measure(Node root) {
        tokens = root.tokens();
        flags = new byte[tokens.count() + 1];
        toStart = new long[tokens.count()];
        toEnd = new long[tokens.count()];
        linesBefore = new int[tokens.count()];
        mark(root);
        for (int at = 0; at < tokens.count(); at++) {
            toStart[at] = at == 0 ? 0 : toEnd[at - 1] + measureGap(at);
            boolean plain = tokens.type(at) == TokenType.WORD && Vocabulary.isKeyword(tokens.symbols()[at]);
            toEnd[at] =
                    toStart[at] + (plain ? tokens.end(at) - tokens.start(at) : width(tokens.start(at), tokens.end(at)));
        }
    }

    /** A gap that may become a line break, inside a part that may also fit its line, is made to count as nothing. */
    private void mark(Node node) {
        if (node.kind() == NodeKind.NAME || node.kind() == NodeKind.JSON_WORD) {
            flags[node.first()] |= NAME;
        } else if (node.kind() == NodeKind.SUBQUERY
                || (node.kind() == NodeKind.DEFINITIONS && tokens.keyword(0).equals("ALTER"))) {
            flags[node.first() + 1] |= TIGHT;
            flags[node.limit() - 1] |= TIGHT;
        } else if (node.kind() == NodeKind.PARTITION && tokens.type(node.first() - 1) == TokenType.OPEN) {
            flags[node.first()] |= TIGHT;
        }
        for (int i = 0; i < node.childCount(); i++) {
            mark(node.child(i));
        }
    }

    private long measureGap(int token) {
        int from = tokens.end(token - 1);
        int to = tokens.start(token);
        linesBefore[token] = linesBefore[token - 1];
        if (from == to) {
            return 0;
        }
        byte[] text = tokens.bytes();
        boolean commented = false;
        boolean broken = false;
        for (int at = from; at < to; at++) {
            commented |= !Lexer.isBlank(text[at]);
            broken |= text[at] == '\n' || text[at] == '\r';
        }
        linesBefore[token] += broken ? 1 : 0;
        if (commented) {
            flags[token] |= COMMENTED;
            return measureComments(from, to);
        }
        boolean hugs = broken && (tokens.type(token - 1) == TokenType.OPEN || isCloser(token));
        return hugs || (flags[token] & TIGHT) != 0 ? 0 : 1;
    }

    private long measureComments(int from, int to) {
        long width = 0;
        int at = from;
        Lexer lexer = Lexer.ofScript(tokens.bytes(), from, to, tokens.syntax());
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            if (type == TokenType.LINE_COMMENT || lineEnds(at, lexer.end()) > 0) {
                return ENDLESS;
            }
            width += (lexer.start() > at ? 1 : 0) + width(lexer.start(), lexer.end());
            at = lexer.end();
        }
        return width + (at < to ? 1 : 0);
    }

    private long width(int from, int to) {
        byte[] text = tokens.bytes();
        int width = 0;
        for (int at = from; at < to; at++) {
            if (text[at] == '\n' || text[at] == '\r') {
                return ENDLESS;
            }
            width += (text[at] & 0xC0) == 0x80 ? 0 : 1;
        }
        return width;
    }

    /** Counts to two, which is a blank line. */
    int lineEnds(int from, int to) {
        byte[] text = tokens.bytes();
        int first = Lines.end(text, from, to);
        if (first == to) {
            return 0;
        }
        int next = first + 1 < to && text[first] == '\r' && text[first + 1] == '\n' ? first + 2 : first + 1;
        return Lines.end(text, next, to) < to ? 2 : 1;
    }

    /** Whether the token stays on the line of the one before it. */
    boolean isCloser(int token) {
        TokenType type = tokens.type(token);
        return type == TokenType.COMMA
                || type == TokenType.CLOSE
                || type == TokenType.SEMICOLON
                || type == TokenType.END;
    }

    boolean isKeyword(int token) {
        int symbol = tokens.symbols()[token];
        return Vocabulary.isKeyword(symbol) && (flags[token] & NAME) == 0 && !Vocabulary.isIntroducer(symbol);
    }

    boolean hasCommentBefore(int token) {
        return (flags[token] & COMMENTED) != 0;
    }

    long gapBefore(int token) {
        return token == 0 ? 0 : toStart[token] - toEnd[token - 1];
    }

    long widthOf(int first, int limit) {
        return toEnd[limit - 1] - toStart[first];
    }

    boolean wasOneLine(Node node) {
        return linesBefore[node.first()] == linesBefore[node.limit() - 1];
    }
}
