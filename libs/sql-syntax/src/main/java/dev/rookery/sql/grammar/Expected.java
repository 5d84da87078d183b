package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.NodeKind;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * What could stand at a place in a statement.
 *
 * @param others punctuation, then classes of token such as {@code identifier}
 * @param keywords sorted, without those that would fit merely as a name
 * @param kinds the nodes that could start there
 */
public record Expected(List<String> others, List<String> keywords, Set<NodeKind> kinds) {
    private static final String IDENTIFIER = "identifier";
    private static final String END = "end of statement";
    private static final List<String> CLASSES = List.of(IDENTIFIER, "string", "number", "variable", END);

    static Expected of(Set<OneToken> tried, Set<NodeKind> kinds) {
        Set<String> punctuation = new TreeSet<>();
        Set<String> classes = new HashSet<>();
        Set<String> keywords = new TreeSet<>();
        for (OneToken token : tried) {
            BitSet symbols = BitSet.valueOf(token.first);
            for (int symbol = symbols.nextSetBit(0); symbol >= 0; symbol = symbols.nextSetBit(symbol + 1)) {
                if (token.roles[symbol] == OneToken.REFUSED || Vocabulary.isIntroducer(symbol)) {
                    continue;
                }
                if (!Vocabulary.isKeyword(symbol)) {
                    TokenType type = Vocabulary.type(symbol);
                    punctuation.add(type.symbol());
                    classes.add(classOf(type));
                } else if (token.roles[symbol] == OneToken.ITSELF) {
                    keywords.add(Vocabulary.spelling(symbol));
                }
            }
        }
        punctuation.removeAll(List.of("", "\\N", "?", classes.contains(END) ? ";" : ""));
        List<String> others = Stream.concat(
                        punctuation.stream(), CLASSES.stream().filter(classes::contains))
                .toList();
        return new Expected(others, List.copyOf(keywords), kinds);
    }

    private static String classOf(TokenType type) {
        return switch (type) {
            case WORD, NAME, QUOTED_NAME -> IDENTIFIER;
            case STRING, NATIONAL_STRING, HEX_STRING -> "string";
            case INTEGER, DECIMAL -> "number";
            case AT_NAME -> "variable";
            case END -> END;
            default -> "";
        };
    }

    public List<String> descriptions() {
        return Stream.concat(others.stream(), keywords.stream()).toList();
    }
}
