package dev.rookery.sql.script;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a script's statements in order. It holds little more than the current one in memory. */
public final class ScriptReader implements AutoCloseable {
    /** The largest packet that a server can be set to take. */
    private static final int MAX_STATEMENT_BYTES = 1 << 30;

    private final Script script;
    private final InputStream input;
    private final LineTracker lines;
    private Splitter splitter;
    private byte[] buffer;
    private int position;
    private int limit;
    private boolean exhausted;
    private long index = -1;
    private @Nullable Include indexedInclude;

    ScriptReader(Script script, Syntax syntax, int bufferSize) {
        this.script = script;
        lines = new LineTracker(script.includes());
        splitter = new Splitter(syntax, ";");
        buffer = new byte[bufferSize];
        try {
            input = script.expanded();
        } catch (IOException e) {
            throw script.unreadable(e);
        }
    }

    /** Sets the quote rules for the statements not yet read. */
    public void syntax(Syntax syntax) {
        splitter = splitter.with(syntax);
    }

    /** The next statement, or null at the end. */
    public @Nullable ScriptStatement next() {
        while (position < limit || !exhausted) {
            Piece piece = splitter.next(buffer, position, limit);
            if (piece.next() == limit && !exhausted) {
                refill();
                continue;
            }
            advanceTo(piece.start());
            ScriptStatement statement = null;
            switch (piece.kind()) {
                case STATEMENT ->
                    statement = new ScriptStatement(nextIndex(), sql(piece), lines.scriptLine(), lines.source());
                case COMMENT -> nextIndex();
                case DELIMITER -> changeDelimiter(piece);
                case EMPTY -> {}
            }
            advanceTo(piece.next());
            if (statement != null) {
                return statement;
            }
        }
        return null;
    }

    @Override
    public void close() {
        try {
            input.close();
        } catch (IOException e) {
            throw script.unreadable(e);
        }
    }

    private void advanceTo(int offset) {
        lines.pass(buffer, position, offset);
        position = offset;
    }

    private long nextIndex() {
        Include include = lines.include();
        if (include == null || !include.equals(indexedInclude)) {
            index++;
        }
        indexedInclude = include;
        return index;
    }

    private void changeDelimiter(Piece line) {
        Splitter changed = splitter.after(line, buffer);
        if (changed == null) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The DELIMITER at line %d is empty or holds a backslash.".formatted(lines.scriptLine()),
                    "Name one such as $$.");
        }
        splitter = changed;
    }

    /** The server ends a line comment only at LF, so a lone CR after one becomes LF. No other byte changes. */
    private byte[] sql(Piece piece) {
        byte[] sql = Arrays.copyOfRange(buffer, piece.start(), piece.end());
        if (hasLoneReturn(sql)) {
            Lexer lexer = Lexer.ofScript(sql, 0, sql.length, splitter.syntax());
            for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
                if (type == TokenType.LINE_COMMENT && isLoneReturn(sql, lexer.end())) {
                    sql[lexer.end()] = '\n';
                }
            }
        }
        return sql;
    }

    private static boolean hasLoneReturn(byte[] sql) {
        for (int at = 0; at < sql.length; at++) {
            if (isLoneReturn(sql, at)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isLoneReturn(byte[] sql, int at) {
        return at + 1 < sql.length && sql[at] == '\r' && sql[at + 1] != '\n';
    }

    /** The unread text at least doubles, so scanning it again keeps the time linear. */
    private void refill() {
        int unread = limit - position;
        if (unread >= MAX_STATEMENT_BYTES) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The statement after line %d is larger than 1 GiB.".formatted(lines.scriptLine()),
                    "Look for an unclosed quote or a wrong DELIMITER there, or split the statement.");
        }
        byte[] target =
                unread > buffer.length / 2 ? new byte[(int) Math.min(2L * buffer.length, MAX_STATEMENT_BYTES)] : buffer;
        System.arraycopy(buffer, position, target, 0, unread);
        buffer = target;
        position = 0;
        try {
            limit = unread + input.readNBytes(buffer, unread, buffer.length - unread);
        } catch (IOException e) {
            throw script.unreadable(e);
        }
        exhausted = limit < buffer.length;
    }
}
