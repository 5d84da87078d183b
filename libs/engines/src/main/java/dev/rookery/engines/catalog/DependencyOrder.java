package dev.rookery.engines.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Sorts the objects of a DDL script. */
public final class DependencyOrder {
    private DependencyOrder() {}

    /** The names in a definition that follow a certain token, or that token and opening parentheses. */
    public static List<String> namesAfter(String definition, Syntax syntax, Predicate<Lexer> introduces) {
        byte[] sql = definition.getBytes(UTF_8);
        Lexer lexer = Lexer.ofStatement(sql, syntax);
        List<String> names = new ArrayList<>();
        boolean expected = false;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            if (expected) {
                String token = new String(sql, lexer.start(), lexer.end() - lexer.start(), UTF_8);
                names.add(
                        type == TokenType.QUOTED_NAME
                                ? token.substring(1, token.length() - 1).replaceAll("[`\\\\]`", "`")
                                : token);
            }
            expected = introduces.test(lexer) || (expected && type == TokenType.OPEN);
        }
        return names;
    }

    /** Each after those that it needs, and otherwise in the given order. A cycle is cut where it was entered. */
    public static <K> List<K> of(Collection<K> objects, Function<K, Collection<K>> needs) {
        Set<K> unvisited = new HashSet<>(objects);
        List<K> ordered = new ArrayList<>();
        // No recursion: a chain of keys can be thousands of tables long.
        Deque<Map.Entry<K, Iterator<K>>> path = new ArrayDeque<>();
        for (K start : objects) {
            if (unvisited.remove(start)) {
                path.push(Map.entry(start, needs.apply(start).iterator()));
            }
            while (!path.isEmpty()) {
                Iterator<K> needed = path.getFirst().getValue();
                if (!needed.hasNext()) {
                    ordered.add(path.pop().getKey());
                    continue;
                }
                K next = needed.next();
                if (unvisited.remove(next)) {
                    path.push(Map.entry(next, needs.apply(next).iterator()));
                }
            }
        }
        return ordered;
    }
}
