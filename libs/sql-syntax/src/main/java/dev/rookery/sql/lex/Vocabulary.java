package dev.rookery.sql.lex;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers the symbols that the parser tells apart: first the token types, then the keywords. */
public final class Vocabulary {
    private static final TokenType[] TYPES = TokenType.values();

    /** Stands in for a token, to learn what the parser would accept in its place. */
    public static final int PROBE = TYPES.length;

    private static final int SLOTS = 8192;
    private static final Word[] TABLE = new Word[SLOTS];
    private static final List<String> SPELLINGS = new ArrayList<>();
    private static final Map<String, Integer> SYMBOLS = new HashMap<>();
    private static final BitSet RESERVED = new BitSet();
    private static final BitSet SERVER_KEYWORDS = new BitSet();
    private static final BitSet INTRODUCERS = new BitSet();

    private static final Set<String> BUILT_IN = new TreeSet<>();

    /** A spelling of a keyword. */
    static final class Word {
        final byte[] folded;
        final short symbol;
        final boolean onlyBeforeParenthesis;
        final int sinceVersion;

        Word(String spelling, int symbol, boolean onlyBeforeParenthesis, int sinceVersion) {
            folded = spelling.getBytes(US_ASCII);
            for (int i = 0; i < folded.length; i++) {
                folded[i] |= 0x20;
            }
            this.symbol = (short) symbol;
            this.onlyBeforeParenthesis = onlyBeforeParenthesis;
            this.sinceVersion = sinceVersion;
        }
    }

    static {
        for (TokenType type : TYPES) {
            SYMBOLS.put(
                    type.symbol().isEmpty() ? type.name().toLowerCase(Locale.ROOT) : type.symbol(), SPELLINGS.size());
            SPELLINGS.add(type.symbol());
        }
        SPELLINGS.add("");
        String words = SyntaxFiles.read("words");
        BUILT_IN.addAll(List.of(section(words, "built_in")));
        for (String word : section(words, "functions")) {
            RESERVED.set(define(word, true, 0));
        }
        for (String entry : section(words, "reserved_from")) {
            RESERVED.set(define(entry.split("/")[0], false, versionId(entry.split("/")[1])));
        }
        for (String entry : section(words, "synonyms")) {
            int symbol = define(entry.split("/")[1], false, 0);
            SYMBOLS.put(entry.split("/")[0], symbol);
            store(new Word(entry.split("/")[0], symbol, false, 0));
        }
        for (String name : section(words, "character_sets")) {
            INTRODUCERS.set(define("_" + name, false, 0));
        }
        RESERVED.or(INTRODUCERS);
        for (String word : section(words, "reserved")) {
            RESERVED.set(define(word, false, 0));
        }
        for (String word : section(words, "unreserved")) {
            SERVER_KEYWORDS.set(define(word, false, 0));
        }
        RESERVED.andNot(SERVER_KEYWORDS);
        for (Matcher keywords = Pattern.compile("(?<![\\w\\\\])[A-Z][A-Z\\d_]*+(?![a-z])")
                        .matcher(SyntaxFiles.rules());
                keywords.find(); ) {
            define(keywords.group(), false, 0);
        }
    }

    private Vocabulary() {}

    /** 110700 for {@code 11.7}, and 101119 for {@code 10.11.19}. */
    public static int versionId(String release) {
        String[] parts = (release + ".0.0").split("\\.");
        return Integer.parseInt(parts[0]) * 10_000 + Integer.parseInt(parts[1]) * 100 + Integer.parseInt(parts[2]);
    }

    public static int size() {
        return SPELLINGS.size();
    }

    /** The symbol of a keyword, a punctuation mark or a token type in lower case; -1 if there is none. */
    public static int symbol(String spelling) {
        return SYMBOLS.getOrDefault(spelling, -1);
    }

    /** A keyword's main spelling or a punctuation mark; empty for names and literals. */
    public static String spelling(int symbol) {
        return SPELLINGS.get(symbol);
    }

    public static TokenType type(int symbol) {
        return symbol < PROBE ? TYPES[symbol] : TokenType.WORD;
    }

    public static boolean isKeyword(int symbol) {
        return symbol > PROBE;
    }

    public static boolean isReserved(int symbol) {
        return RESERVED.get(symbol);
    }

    /** Whether the server's lexer knows the word, as opposed to words that only some statement's rules name. */
    public static boolean isServerKeyword(int symbol) {
        return RESERVED.get(symbol) || SERVER_KEYWORDS.get(symbol);
    }

    public static boolean isIntroducer(int symbol) {
        return INTRODUCERS.get(symbol);
    }

    /** The upper-case names of the built-in functions that have no syntax of their own. */
    public static Set<String> builtInFunctions() {
        return Collections.unmodifiableSet(BUILT_IN);
    }

    static @Nullable Word find(byte[] text, int start, int end) {
        int length = end - start;
        for (int slot = slot(text, start, end); TABLE[slot] != null; slot = (slot + 1) % SLOTS) {
            byte[] folded = TABLE[slot].folded;
            if (folded.length == length) {
                int same = 0;
                while (same < length && (text[start + same] | 0x20) == folded[same]) {
                    same++;
                }
                if (same == length) {
                    return TABLE[slot];
                }
            }
        }
        return null;
    }

    private static int slot(byte[] text, int start, int end) {
        int sample = (text[start] << 24) ^ (text[(start + end) >>> 1] << 16) ^ (text[end - 1] << 8);
        return (((sample | 0x20202000) + end - start) * 0x9E3779B1) >>> 19;
    }

    private static String[] section(String words, String name) {
        int start = words.indexOf("\n" + name + " =") + name.length() + 3;
        int end = words.indexOf("\n\n", start);
        return words.substring(start, end < 0 ? words.length() : end).strip().split("\\s+");
    }

    private static int define(String spelling, boolean onlyBeforeParenthesis, int sinceVersion) {
        Integer known = SYMBOLS.putIfAbsent(spelling, SPELLINGS.size());
        if (known != null) {
            return known;
        }
        store(new Word(spelling, SPELLINGS.size(), onlyBeforeParenthesis, sinceVersion));
        SPELLINGS.add(spelling);
        return SPELLINGS.size() - 1;
    }

    private static void store(Word word) {
        int slot = slot(word.folded, 0, word.folded.length);
        while (TABLE[slot] != null) {
            slot = (slot + 1) % SLOTS;
        }
        TABLE[slot] = word;
    }
}
