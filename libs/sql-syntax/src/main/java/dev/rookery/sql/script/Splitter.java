package dev.rookery.sql.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.StatementBodies;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.script.Piece.Kind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds where the statements of a script end. It keeps no state, so a caller may retry with more text. */
public final class Splitter {
    /** The bytes at which a quote, a comment or a client command may start, or a versioned comment end. */
    private static final String MARKS = "'\"`[#-/*\\";

    private static final String DELIMITER = "DELIMITER";

    private final Syntax syntax;
    private final byte[] delimiter;
    private final boolean dollarQuotes;
    private final boolean[] stops = new boolean[256];

    public Splitter(Syntax syntax, String delimiter) {
        this(syntax, delimiter.getBytes(UTF_8));
    }

    private Splitter(Syntax syntax, byte[] delimiter) {
        this.syntax = syntax;
        this.delimiter = delimiter;
        for (int i = 0; i < MARKS.length(); i++) {
            stops[MARKS.charAt(i)] = true;
        }
        dollarQuotes = syntax.dialect() == Dialect.POSTGRESQL || syntax.dialect() == Dialect.CLICKHOUSE;
        stops['$'] = dollarQuotes;
        stops['g'] = syntax.dialect() == Dialect.SQLSERVER;
        stops['G'] = stops['g'];
        stops[delimiter[0] & 0xFF] = true;
    }

    public Syntax syntax() {
        return syntax;
    }

    public String delimiter() {
        return new String(delimiter, UTF_8);
    }

    public Splitter with(Syntax changed) {
        return new Splitter(changed, delimiter);
    }

    /** The splitter for the text after a DELIMITER line; null if the line names none, or one with a backslash. */
    public @Nullable Splitter after(Piece line, byte[] text) {
        boolean quoted = line.end() - line.start() >= 2
                && "'\"`".indexOf(text[line.start()]) >= 0
                && text[line.start()] == text[line.end() - 1];
        int quote = quoted ? 1 : 0;
        byte[] named = Arrays.copyOfRange(text, line.start() + quote, line.end() - quote);
        return named.length == 0 || new String(named, ISO_8859_1).contains("\\") ? null : new Splitter(syntax, named);
    }

    /** The piece that starts at {@code from}. One that reaches {@code limit} may go on in further text. */
    public Piece next(byte[] text, int from, int limit) {
        Lexer lexer = Lexer.ofScript(text, from, limit, syntax);
        int start = skipBlanks(text, from, limit);
        int code = start;
        boolean versioned = false;
        // Only what may be a comment is lexed: a word could run on over any number of delimiters such as $$.
        while (code < limit && "#-/".indexOf(text[code]) >= 0 && terminatorLength(text, code, limit) == 0) {
            TokenType type = lexer.next();
            if (type == TokenType.LINE_COMMENT && code == start) {
                return new Piece(Kind.COMMENT, start, lexer.end(), lexer.end());
            }
            if (!type.isComment() || type == TokenType.CODE_START) {
                break;
            }
            versioned |= type == TokenType.SKIPPED_CODE;
            code = skipBlanks(text, lexer.end(), limit);
        }
        int wordEnd = code + DELIMITER.length();
        if (wordEnd <= limit
                && Lexer.spells(text, code, wordEnd, DELIMITER)
                && (wordEnd == limit || !continuesName(text[wordEnd]))) {
            return delimiterLine(text, wordEnd, limit);
        }
        int stop = findTerminator(text, code, limit);
        int end = stop;
        while (end > start && Lexer.isBlank(text[end - 1])) {
            end--;
        }
        Kind kind = stop > code || versioned ? Kind.STATEMENT : code > start ? Kind.COMMENT : Kind.EMPTY;
        return new Piece(kind, start, end, stop + terminatorLength(text, stop, limit));
    }

    private static int skipBlanks(byte[] text, int from, int limit) {
        int at = from;
        while (at < limit && Lexer.isBlank(text[at])) {
            at++;
        }
        return at;
    }

    /** A colon makes it a label. */
    private static boolean continuesName(byte next) {
        return Lexer.isWordByte(next) || next == ':';
    }

    private int findTerminator(byte[] text, int from, int limit) {
        int at = from;
        if (!syntax.dialect().isMySqlFamily() && delimiter.length == 1 && delimiter[0] == ';') {
            at = Math.max(at, StatementBodies.end(Lexer.ofScript(text, from, limit, syntax), syntax.dialect()));
        }
        Lexer lexer = Lexer.ofScript(text, at, limit, syntax);
        while (true) {
            while (at < limit && !stops[text[at] & 0xFF]) {
                at++;
            }
            if (at == limit || (!lexer.inCode() && terminatorLength(text, at, limit) > 0)) {
                return at;
            }
            lexer.moveTo(at);
            boolean inWord = Lexer.isWordByte(text[at]) && !(dollarQuotes && text[at] == '$');
            at = switch (inWord ? TokenType.WORD : lexer.next()) {
                case STRING, QUOTED_NAME, UNCLOSED, LINE_COMMENT, BLOCK_COMMENT, SKIPPED_CODE, CODE_START, CODE_END ->
                    lexer.end();
                default -> at + 1;
            };
        }
    }

    /** The length of the delimiter, {@code \g} or {@code \G} at this offset; 0 if there is none. */
    private int terminatorLength(byte[] text, int at, int limit) {
        if (syntax.dialect() == Dialect.SQLSERVER) {
            return goLength(text, at, limit);
        }
        if (at + delimiter.length <= limit
                && text[at] == delimiter[0]
                && Arrays.equals(text, at, at + delimiter.length, delimiter, 0, delimiter.length)) {
            return delimiter.length;
        }
        return at + 1 < limit && text[at] == '\\' && (text[at + 1] | 0x20) == 'g' ? 2 : 0;
    }

    /** SQL Server runs a script in batches, which may hold semicolons and end at a line that says GO. */
    private static int goLength(byte[] text, int at, int limit) {
        if (at + 2 > limit || !Lexer.spells(text, at, at + 2, "GO")) {
            return 0;
        }
        int before = at - 1;
        while (before >= 0 && (text[before] == ' ' || text[before] == '\t')) {
            before--;
        }
        int after = at + 2;
        while (after < limit && (text[after] == ' ' || text[after] == '\t')) {
            after++;
        }
        boolean endsLine = after == limit
                || Lexer.isBlank(text[after])
                || (after + 1 < limit && text[after] == '-' && text[after + 1] == '-');
        // With its blanks, so that one at the end of the text is seen to be undecided.
        return endsLine && (before < 0 || Lexer.isBlank(text[before])) ? after - at : 0;
    }

    private static Piece delimiterLine(byte[] text, int from, int limit) {
        int start = from;
        while (start < limit && (text[start] == ' ' || text[start] == '\t')) {
            start++;
        }
        int end = start;
        while (end < limit && !Lexer.isBlank(text[end])) {
            end++;
        }
        return new Piece(Kind.DELIMITER, start, end, Lines.end(text, end, limit));
    }
}
