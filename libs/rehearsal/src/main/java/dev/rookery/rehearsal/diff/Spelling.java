package dev.rookery.rehearsal.diff;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells whether two texts that a server showed say the same. */
final class Spelling {
    private static final Set<String> ASCII_ALIKE = Set.of("_utf8mb4", "_utf8mb3", "_utf8", "_latin1", "_ascii");

    private Spelling() {}

    static boolean same(Tokens one, Tokens other) {
        return Arrays.equals(one.bytes(), other.bytes()) || words(one).equals(words(other));
    }

    static String text(Tokens tokens, int from, int to) {
        return from >= to ? "" : tokens.part(from, to).toString();
    }

    /** In lower case: every name in it, and its keywords. */
    static Set<String> names(Tokens tokens, int from) {
        return IntStream.range(from, tokens.size())
                .filter(tokens::isName)
                .mapToObj(i -> fold(tokens.name(i)))
                .collect(Collectors.toSet());
    }

    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Without the schema's name before its own objects, so that the text fits a schema of any name. */
    static Tokens unqualified(Tokens tokens, String schema, Set<String> objects) {
        Tokens result = tokens;
        for (int i = tokens.size() - 3; i >= 0; i--) {
            if (tokens.type(i + 1) == TokenType.DOT
                    && tokens.type(i - 1) != TokenType.DOT
                    && tokens.name(i).equals(schema)
                    && objects.contains(tokens.name(i + 2))
                    && (!objects.contains(schema) || cannotBeColumn(tokens, i))) {
                result = result.replace(i, i + 3, Names.quote(tokens.name(i + 2)));
            }
        }
        return result;
    }

    /** Where a table has the name of its schema, {@code shop.x} may be that table's column. */
    private static boolean cannotBeColumn(Tokens tokens, int at) {
        int before = at - 1;
        while (tokens.type(before) == TokenType.OPEN) {
            before--;
        }
        return tokens.type(at + 3) == TokenType.DOT
                || tokens.type(at + 3) == TokenType.OPEN
                || tokens.is(before, "FROM")
                || tokens.is(before, "JOIN")
                || tokens.is(before, "NEXTVAL");
    }

    /** MySQL marks each literal with the character set of whichever client last changed the table. */
    private static List<String> words(Tokens tokens) {
        return IntStream.range(0, tokens.size())
                .filter(i -> !(tokens.type(i + 1) == TokenType.STRING
                        && tokens.type(i) == TokenType.WORD
                        && ASCII_ALIKE.contains(tokens.name(i))
                        && tokens.name(i + 1).chars().allMatch(letter -> letter < 128)))
                .mapToObj(i -> tokens.isName(i) ? tokens.name(i) : text(tokens, i, i + 1))
                .toList();
    }
}
