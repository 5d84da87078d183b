package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.Vocabulary;
import java.util.List;

/** The first alternative that matches. Only those that can start at the current symbol are tried. */
final class Choice extends Rule {
    private final Rule[] alternatives;

    /** By symbol: one more than the index of the first alternative to try. Filled on use; a race only repeats work. */
    private final byte[] firstToTry = new byte[Vocabulary.size()];

    Choice(List<Rule> alternatives) {
        this.alternatives = alternatives.toArray(new Rule[0]);
        if (alternatives.size() >= Byte.MAX_VALUE) {
            throw new IllegalStateException("Too many alternatives in one choice");
        }
    }

    List<Rule> alternatives() {
        return List.of(alternatives);
    }

    @Override
    boolean match(Cursor cursor) {
        int symbol = cursor.symbol;
        int index = firstToTry[symbol] - 1;
        if (index < 0) {
            index = candidate(0, symbol);
            firstToTry[symbol] = (byte) (index + 1);
        }
        for (; index < alternatives.length; index = candidate(index + 1, symbol)) {
            if (alternatives[index].match(cursor)) {
                return true;
            }
        }
        return false;
    }

    private int candidate(int from, int symbol) {
        int index = from;
        while (index < alternatives.length && !alternatives[index].mayStartAt(symbol)) {
            index++;
        }
        return index;
    }

    @Override
    void computeFirst() {
        for (Rule alternative : alternatives) {
            matchesNothing |= startWith(alternative);
        }
    }
}
