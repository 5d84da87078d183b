package dev.rookery.transfer.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A statement's bytes and its tokens, less comments. An edit gives a new one and leaves all other bytes alone. */
public final class Tokens {
    static final Syntax DEFAULT_SYNTAX = Syntax.of(Dialect.MARIADB);

    private record Token(TokenType type, int start, int end) {}

    private final byte[] text;
    private final Syntax syntax;
    private final List<Token> tokens = new ArrayList<>();

    public Tokens(byte[] text, Syntax syntax) {
        this.text = text;
        this.syntax = syntax;
        Lexer lexer = Lexer.ofStatement(text, syntax);
        for (TokenType type = lexer.nextCode(); type != TokenType.END; type = lexer.nextCode()) {
            tokens.add(new Token(type, lexer.start(), lexer.end()));
        }
    }

    public static Tokens of(byte[] text) {
        return new Tokens(text, DEFAULT_SYNTAX);
    }

    public static Tokens of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public byte[] bytes() {
        return text;
    }

    public int size() {
        return tokens.size();
    }

    /** END outside the statement. */
    public TokenType type(int index) {
        return index >= 0 && index < size() ? tokens.get(index).type() : TokenType.END;
    }

    /** Whether these upper-case keywords stand from {@code index} on. */
    public boolean is(int index, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (type(index + i) != TokenType.WORD || !Lexer.spells(text, start(index + i), end(index + i), words[i])) {
                return false;
            }
        }
        return true;
    }

    /** Where these keywords first stand outside parentheses, or -1. */
    public int find(int from, String... words) {
        for (int i = from; i < size(); i = after(i)) {
            if (is(i, words)) {
                return i;
            }
        }
        return -1;
    }

    public int find(int from, TokenType type) {
        for (int i = from; i < size(); i++) {
            if (type(i) == type) {
                return i;
            }
        }
        return -1;
    }

    /** The index after a token, or after the whole group that it opens. */
    public int after(int index) {
        int depth = 0;
        int at = index;
        do {
            depth += type(at) == TokenType.OPEN ? 1 : type(at) == TokenType.CLOSE ? -1 : 0;
            at++;
        } while (depth > 0 && at < size());
        return at;
    }

    /** The comma-separated items between two tokens, neither included, each with its comments. */
    public List<Tokens> itemsBetween(int open, int close) {
        List<Tokens> items = new ArrayList<>();
        int separator = open;
        for (int i = open + 1; i <= close; i = after(i)) {
            if (i == close || type(i) == TokenType.COMMA) {
                items.add(new Tokens(Arrays.copyOfRange(text, end(separator), start(i)), syntax));
                separator = i;
            }
        }
        return items;
    }

    /** The items in the parentheses that open at this token. */
    public List<Tokens> group(int open) {
        return itemsBetween(open, after(open) - 1);
    }

    /** A name or a string without its quotes. */
    public String name(int index) {
        return name(index, UTF_8);
    }

    public String name(int index, Charset charset) {
        if (type(index) == TokenType.END) {
            return "";
        }
        String written = new String(text, start(index), end(index) - start(index), charset);
        if (type(index) != TokenType.QUOTED_NAME && type(index) != TokenType.STRING) {
            return written;
        }
        StringBuilder content = new StringBuilder();
        Names.unquote(written, 0, content);
        return content.toString();
    }

    public boolean isName(int index) {
        return type(index) == TokenType.WORD || type(index) == TokenType.NAME || type(index) == TokenType.QUOTED_NAME;
    }

    /** Replaces the tokens from {@code from} up to {@code to}, which stays. */
    public Tokens replace(int from, int to, String replacement) {
        return splice(start(from), end(to - 1), replacement.getBytes(UTF_8));
    }

    /** The tokens from {@code from} up to {@code to}, which is left out. */
    public Tokens part(int from, int to) {
        return new Tokens(Arrays.copyOfRange(text, start(from), to > from ? end(to - 1) : start(from)), syntax);
    }

    /** As {@link #replace}, with a pattern in which each {@code %s} stands for a part, whose bytes stay as they are. */
    public Tokens rewrite(int from, int to, String pattern, Tokens... parts) {
        ByteArrayOutputStream replacement = new ByteArrayOutputStream();
        String[] between = pattern.split("%s", -1);
        for (int i = 0; i < between.length; i++) {
            replacement.writeBytes(between[i].getBytes(UTF_8));
            if (i < parts.length) {
                replacement.writeBytes(parts[i].part(0, parts[i].size()).text);
            }
        }
        return splice(start(from), end(to - 1), replacement.toByteArray());
    }

    public byte[] before(int index) {
        return Arrays.copyOf(text, start(index));
    }

    /** Replaces all that is before a token. */
    public Tokens withHead(byte[] head, int index) {
        return splice(0, start(index), head);
    }

    public Tokens insertAfter(int index, String addition) {
        return splice(end(index), end(index), addition.getBytes(UTF_8));
    }

    /** Replaces all between two tokens with a comma list. */
    public Tokens withItems(int open, int close, List<Tokens> items) {
        ByteArrayOutputStream list = new ByteArrayOutputStream();
        for (Tokens item : items) {
            if (list.size() > 0) {
                list.write(',');
            }
            list.writeBytes(item.text);
        }
        return splice(end(open), start(close), list.toByteArray());
    }

    @Override
    public String toString() {
        return new String(text, UTF_8).strip();
    }

    private Tokens splice(int from, int to, byte[] replacement) {
        return new Tokens(
                ByteBuffer.allocate(text.length - (to - from) + replacement.length)
                        .put(text, 0, from)
                        .put(replacement)
                        .put(text, to, text.length - to)
                        .array(),
                syntax);
    }

    private int start(int index) {
        return index < size() ? tokens.get(index).start() : text.length;
    }

    private int end(int index) {
        return tokens.get(index).end();
    }
}
