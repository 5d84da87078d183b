package dev.rookery.masking.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.masking.value.Refusals;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement's tokens without comments, as the server would cut them. */
public final class Words {
    private static final int LONGEST_POSTGRES_NAME = 63;

    private final byte[] sql;
    private final Dialect dialect;
    private final List<Word> words = new ArrayList<>();
    private @Nullable String doubt;

    /**
     * @param text as written, but a plain word in upper case
     * @param name what it names, without quotes and in PostgreSQL's letter case; empty if it is no name
     * @param depth the number of parentheses around it
     */
    public record Word(TokenType type, String text, String name, int start, int end, int depth) {
        public boolean isName() {
            return !name.isEmpty();
        }
    }

    private Words(byte[] sql, Syntax syntax) {
        this.sql = sql;
        dialect = syntax.dialect();
        Lexer lexer = Lexer.ofStatement(sql, syntax);
        int depth = 0;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            String text = new String(sql, lexer.start(), lexer.end() - lexer.start(), UTF_8);
            if (isInDoubt(type, text, lexer.start())) {
                doubt = text;
            }
            if (!type.isComment()) {
                depth -= type == TokenType.CLOSE ? 1 : 0;
                String shown = type == TokenType.WORD ? text.toUpperCase(Locale.ROOT) : text;
                words.add(new Word(type, shown, name(type, text), lexer.start(), lexer.end(), depth));
                depth += type == TokenType.OPEN ? 1 : 0;
            }
        }
        while (is(words.size() - 1, ";")) {
            words.removeLast();
        }
    }

    /** Refuses text that a server could cut in another way. */
    public static Words of(byte[] sql, Syntax syntax) {
        Words words = new Words(sql, syntax);
        if (words.doubt != null) {
            throw Refusals.of(
                    "servers differ in how they read `%.40s`".formatted(words.doubt),
                    "Write the statement without versioned comments, escapes in names and named parameters.");
        }
        return words;
    }

    /** For text from the catalogue. */
    public static Words ofStored(String sql, Syntax syntax) {
        return new Words(sql.getBytes(UTF_8), syntax);
    }

    public Dialect dialect() {
        return dialect;
    }

    public int size() {
        return words.size();
    }

    public Word get(int index) {
        return words.get(index);
    }

    /** Whether the token is one of these upper-case words or marks. False beyond either end. */
    public boolean is(int index, String... texts) {
        return index >= 0
                && index < words.size()
                && Arrays.asList(texts).contains(words.get(index).text());
    }

    public boolean has(String... texts) {
        return IntStream.range(0, size()).anyMatch(index -> is(index, texts));
    }

    /** The first of these words outside parentheses, from an index on; -1 if there is none. */
    public int topLevel(int from, String... texts) {
        return IntStream.range(from, size())
                .filter(index -> get(index).depth() == 0 && is(index, texts))
                .findFirst()
                .orElse(-1);
    }

    public List<String> names(int from, int limit) {
        return words.subList(from, Math.min(limit, size())).stream()
                .filter(Word::isName)
                .map(Word::name)
                .toList();
    }

    /** The parts of the dotted name that ends at this index. */
    public List<String> dottedName(int last) {
        int first = last;
        while (first > 1 && is(first - 1, ".") && get(first - 2).isName()) {
            first -= 2;
        }
        return names(first, last + 1);
    }

    /** The text from a token on. */
    public byte[] from(int index) {
        return index >= size()
                ? new byte[0]
                : Arrays.copyOfRange(sql, get(index).start(), words.getLast().end());
    }

    /** The same, less a closing WITH CHECK OPTION or WITH DATA. */
    public byte[] query(int index) {
        int limit = size();
        if (is(limit - 1, "OPTION", "DATA")) {
            int with = limit - 2;
            while (is(with, "CHECK", "CASCADED", "LOCAL", "NO")) {
                with--;
            }
            limit = is(with, "WITH") ? with : limit;
        }
        return index >= limit
                ? new byte[0]
                : Arrays.copyOfRange(sql, get(index).start(), get(limit - 1).end());
    }

    private boolean isInDoubt(TokenType type, String text, int start) {
        return switch (type) {
            case CODE_START, SKIPPED_CODE -> true;
            case LINE_COMMENT ->
                dialect == Dialect.SQLSERVER && text.stripTrailing().contains("\r");
            case QUOTED_NAME ->
                (dialect == Dialect.CLICKHOUSE && text.contains("\\"))
                        || (dialect == Dialect.POSTGRESQL && start > 1 && sql[start - 1] == '&');
            // SQLite's $a(...) takes quotes into the parameter's name, and it skips a byte-order mark as a blank.
            case WORD, NAME -> dialect == Dialect.SQLITE && (text.startsWith("$") || text.contains("\uFEFF"));
            case AT_NAME, COLON -> dialect == Dialect.SQLITE;
            case INVALID -> dialect != Dialect.POSTGRESQL && !dialect.isMySqlFamily();
            default -> false;
        };
    }

    private String name(TokenType type, String text) {
        // SQLite takes a string for a name wherever a string makes no sense.
        if (type == TokenType.QUOTED_NAME || (type == TokenType.STRING && dialect == Dialect.SQLITE)) {
            String quote = text.substring(text.length() - 1);
            return shortened(text.substring(1, text.length() - 1).replace(quote + quote, quote));
        }
        if (type != TokenType.WORD && type != TokenType.NAME) {
            return "";
        }
        if (dialect != Dialect.POSTGRESQL) {
            return text;
        }
        StringBuilder folded = new StringBuilder();
        text.chars().forEach(letter -> folded.append((char) (letter < 0x80 ? Character.toLowerCase(letter) : letter)));
        return shortened(folded.toString());
    }

    /** PostgreSQL cuts a long name, which may then be another column's. */
    private String shortened(String name) {
        String cut = name;
        while (dialect == Dialect.POSTGRESQL
                && cut.length() > LONGEST_POSTGRES_NAME / 4
                && cut.getBytes(UTF_8).length > LONGEST_POSTGRES_NAME) {
            cut = cut.substring(0, Math.min(LONGEST_POSTGRES_NAME, cut.offsetByCodePoints(cut.length(), -1)));
        }
        return cut;
    }
}
