package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.Vocabulary;

/** A part of the syntax that can try itself at a cursor. Rules are shared by all threads. */
abstract class Rule {
    /** The symbols that this rule can consume first, and the probe. */
    final long[] first = new long[Vocabulary.size() / Long.SIZE + 1];

    /** Whether it can match without consuming a token. */
    boolean matchesNothing;

    private boolean prepared;

    /** Consumes what it matches. When it fails, the cursor and its nodes are as before. */
    abstract boolean match(Cursor cursor);

    /** Fills {@link #first} and {@link #matchesNothing}, preparing only the rules that those depend on. */
    abstract void computeFirst();

    final Rule prepare() {
        if (!prepared) {
            prepared = true;
            add(first, Vocabulary.PROBE);
            computeFirst();
        }
        return this;
    }

    /** Takes the first symbols of a rule that can start this one, and returns whether it can match nothing. */
    final boolean startWith(Rule part) {
        addAll(first, part.prepare().first);
        return part.matchesNothing;
    }

    final boolean mayStartAt(int symbol) {
        return contains(first, symbol) || matchesNothing;
    }

    static boolean contains(long[] set, int symbol) {
        return (set[symbol >> 6] & (1L << symbol)) != 0;
    }

    static void add(long[] set, int symbol) {
        set[symbol >> 6] |= 1L << symbol;
    }

    static void addAll(long[] set, long[] more) {
        for (int i = 0; i < set.length; i++) {
            set[i] |= more[i];
        }
    }
}
