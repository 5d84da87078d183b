package dev.rookery.sql.format;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;

/** Writes a statement's tokens in order, with their comments, and starts a line where it is told to. */
final class Printer {
    private final Tokens tokens;
    private final Measure measure;
    private final Style style;
    private final Output out;
    private final int lineWidth;
    private int next;
    private String indent = "";
    private boolean breaking;
    private boolean keepsBlankLine;

    Printer(Node root, Style style, Output out) {
        tokens = root.tokens();
        measure = new Measure(root);
        this.style = style;
        this.out = out;
        lineWidth = style.lineWidth() == 0 ? Integer.MAX_VALUE : style.lineWidth();
    }

    /** The index of the token to be written next. */
    int next() {
        return next;
    }

    /** That of the line on which the next token will stand. */
    String indent() {
        return indent;
    }

    /** The indent that puts a later token below the next one, unless that leaves too little of the line. */
    String alignment() {
        long column = nextColumn();
        if (column > Math.min(lineWidth / 2, 60)) {
            return indent + style.indent();
        }
        return indent + " ".repeat((int) Math.max(column - widthOf(indent), 0));
    }

    /** Whether the tokens from the next one up to {@code limit} fit the line, with the mark that closes them. */
    boolean fits(int limit) {
        return nextColumn() + measure.widthOf(next, limit) + (measure.isCloser(limit) ? 1 : 0) <= lineWidth;
    }

    boolean wasOneLine(Node node) {
        return measure.wasOneLine(node);
    }

    private long nextColumn() {
        return breaking ? widthOf(indent) : out.column() + measure.gapBefore(next);
    }

    private static int widthOf(String indent) {
        return indent.length() + (indent.lastIndexOf('\t') + 1) * (Output.TAB_WIDTH - 1);
    }

    void breakLine(String newIndent) {
        indent = newIndent;
        breaking = true;
    }

    /** As {@link #breakLine}, but a blank line that was there stays. */
    void startParagraph(String newIndent) {
        breakLine(newIndent);
        keepsBlankLine = true;
    }

    /** Makes sure of a blank before the next token. */
    void separate() {
        if (!breaking && measure.gapBefore(next) == 0) {
            out.blank();
        }
    }

    void printUpTo(int limit) {
        for (; next < limit; next++) {
            if (measure.hasCommentBefore(next)) {
                printComments();
            } else if (breaking) {
                newLine(tokens.end(next - 1), tokens.start(next));
            } else if (measure.gapBefore(next) > 0) {
                out.blank();
            }
            breaking = false;
            keepsBlankLine = false;
            if (measure.isKeyword(next)) {
                out.writeKeyword(tokens.bytes(), tokens.start(next), tokens.end(next), style.upperCaseKeywords());
            } else {
                out.write(tokens.bytes(), tokens.start(next), tokens.end(next));
            }
        }
    }

    /** A comment stays at the end of its line, or on a line of its own. */
    private void printComments() {
        int at = tokens.end(next - 1);
        int to = tokens.start(next);
        boolean endsLine = false;
        Lexer lexer = Lexer.ofScript(tokens.bytes(), at, to, tokens.syntax());
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            boolean ownLine = measure.lineEnds(at, lexer.start()) > 0;
            printSpace(at, lexer.start(), ownLine);
            out.write(tokens.bytes(), lexer.start(), lexer.end());
            endsLine = ownLine || type == TokenType.LINE_COMMENT;
            at = lexer.end();
        }
        printSpace(at, to, breaking || (endsLine && measure.lineEnds(at, to) > 0));
    }

    private void printSpace(int from, int to, boolean asLineEnd) {
        if (asLineEnd) {
            newLine(from, to);
        } else if (from < to) {
            out.blank();
        }
    }

    private void newLine(int gapStart, int gapEnd) {
        if (keepsBlankLine && measure.lineEnds(gapStart, gapEnd) > 1) {
            out.newLine("");
        }
        out.newLine(breaking ? indent : indent + style.indent());
    }
}
