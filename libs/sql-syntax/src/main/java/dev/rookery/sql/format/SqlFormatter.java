package dev.rookery.sql.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.sql.Syntax;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.document.ScriptParser;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.script.Directive;
import dev.rookery.sql.script.Lines;
import dev.rookery.sql.script.Piece;
import dev.rookery.sql.script.Splitter;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.Set;

/** Lays out the statements of a script. Only blanks and the letter case of keywords change. */
public final class SqlFormatter {
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int MAX_INSERT_BYTES = 64 * 1024;
    private static final Set<NodeKind> LAID_OUT = EnumSet.of(
            NodeKind.QUERY,
            NodeKind.CHANGE,
            NodeKind.CREATE_VIEW,
            NodeKind.CREATE_TABLE,
            NodeKind.ALTER_TABLE,
            NodeKind.CREATE_ROUTINE,
            NodeKind.CREATE_TRIGGER,
            NodeKind.CREATE_EVENT,
            NodeKind.ALTER_EVENT,
            NodeKind.ACCOUNT_STATEMENT,
            NodeKind.REST_STATEMENT);

    private final byte[] text;
    private final Style style;
    private final Output out;
    private final Deque<Directive> directives;
    private int copied;

    private SqlFormatter(byte[] text, Style style, String lineEnd) {
        SourceText.checkSize(text.length);
        this.text = text;
        this.style = style;
        directives = new ArrayDeque<>(Directive.findAll(text));
        out = new Output(text.length + text.length / 4, lineEnd);
    }

    private static String firstLineEnd(byte[] text, int length, String otherwise) {
        int at = Lines.end(text, 0, length);
        if (at == length) {
            return otherwise;
        }
        return text[at] == '\n' ? "\n" : at + 1 < length && text[at + 1] == '\n' ? "\r\n" : "\r";
    }

    /** New lines end as the first line does. */
    public static String format(String sql, ScriptSettings settings, Style style) {
        if (sql.startsWith(BYTE_ORDER_MARK)) {
            return BYTE_ORDER_MARK
                    + formatRange(sql.substring(1).getBytes(UTF_8), 0, Integer.MAX_VALUE, settings, style);
        }
        return formatRange(sql.getBytes(UTF_8), 0, Integer.MAX_VALUE, settings, style);
    }

    /** The whole text, with the statements that touch the bytes from {@code from} to {@code to} laid out. */
    public static String formatRange(byte[] text, int from, int to, ScriptSettings settings, Style style) {
        String lineEnd = firstLineEnd(text, text.length, "\n");
        Output out = new SqlFormatter(text, style, lineEnd).run(from, to, settings);
        // With mixed line ends, the first may have been joined away. A second pass must choose the same one.
        String kept = firstLineEnd(out.bytes(), out.length(), lineEnd);
        return (kept.equals(lineEnd) ? out : new SqlFormatter(text, style, kept).run(from, to, settings)).toString();
    }

    private Output run(int from, int to, ScriptSettings settings) {
        ScriptParser parser = new ScriptParser(Directive.blanked(text, directives), settings);
        int previousEnd = 0;
        for (ParsedStatement statement = parser.next(); statement != null; statement = parser.next()) {
            Piece piece = statement.piece();
            if (piece.end() >= from
                    && piece.start() <= to
                    && statement.parse() instanceof Parse.Tree(Node root)
                    && isLaidOut(root)) {
                layOut(root, previousEnd, parser.splitter());
            }
            previousEnd = piece.next();
        }
        out.write(text, copied, text.length);
        return out;
    }

    private boolean isLaidOut(Node root) {
        while (!directives.isEmpty() && directives.getFirst().end() < root.start()) {
            directives.removeFirst();
        }
        if (root.tokens().hasVersionedComment()
                || root.childCount() == 0
                || (!directives.isEmpty() && directives.getFirst().start() < root.end())) {
            return false;
        }
        Node body = root.child(0);
        if (body.kind() == NodeKind.CHANGE && root.end() - root.start() > MAX_INSERT_BYTES) {
            return !requireNonNullElse(body.find(NodeKind.QUERY), body).has(NodeKind.VALUES);
        }
        return (body.first() == 0 && LAID_OUT.contains(body.kind())) || root.has(NodeKind.STATEMENTS);
    }

    private void layOut(Node root, int previousEnd, Splitter splitter) {
        int keptLength = out.length();
        int keptColumn = out.column();
        int lead = root.start();
        while (lead > copied && (text[lead - 1] == ' ' || text[lead - 1] == '\t')) {
            lead--;
        }
        boolean startsLine = lead == 0 || text[lead - 1] == '\n' || text[lead - 1] == '\r';
        out.write(text, copied, startsLine || lead == previousEnd ? lead : root.start());
        if (!startsLine && lead == previousEnd) {
            out.newLine("");
        }
        int start = out.length();
        new Layout(root, style, out).statement(root);
        // With a delimiter such as GO, a keyword's new letter case could end the statement early.
        boolean whole = splitter.delimiter().equals(";")
                || splitter.next(out.bytes(), start, out.length()).end() == out.length();
        if (whole && readsTheSame(root, start)) {
            copied = root.end();
        } else {
            out.cutTo(keptLength, keptColumn);
        }
    }

    private boolean readsTheSame(Node root, int outputStart) {
        Syntax syntax = root.tokens().syntax();
        Lexer before = Lexer.ofScript(text, root.start(), root.end(), syntax);
        Lexer after = Lexer.ofScript(out.bytes(), outputStart, out.length(), syntax);
        Deque<Node> names = new ArrayDeque<>();
        findColumnNames(root, false, names);
        int nameStart = 0;
        for (TokenType type = before.next(); type != TokenType.END; type = before.next()) {
            // Tokens are copied whole, so one of the same type and length is the same token.
            if (after.next() != type || after.end() - after.start() != before.end() - before.start()) {
                return false;
            }
            Node name = names.peekFirst();
            if (name != null && before.start() == name.start()) {
                nameStart = after.start();
            }
            if (name != null && before.end() == name.end()) {
                if (!Arrays.equals(text, name.start(), name.end(), out.bytes(), nameStart, after.end())) {
                    return false;
                }
                names.removeFirst();
            }
        }
        return after.next() == TokenType.END;
    }

    /** The expressions without an alias in a view or a new table, whose very text becomes the name of a column. */
    private static void findColumnNames(Node node, boolean stored, Deque<Node> names) {
        if (node.kind() == NodeKind.SELECT_ITEM) {
            if (stored && !node.has(NodeKind.ALIAS)) {
                names.add(node);
            }
        } else if (node.kind() != NodeKind.EXPRESSION) {
            boolean stores = stored || node.kind() == NodeKind.CREATE_VIEW || node.kind() == NodeKind.CREATE_TABLE;
            for (int i = 0; i < node.childCount(); i++) {
                findColumnNames(node.child(i), stores, names);
            }
        }
    }
}
