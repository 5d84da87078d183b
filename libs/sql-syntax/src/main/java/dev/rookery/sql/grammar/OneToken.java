package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.Vocabulary;
import java.util.function.IntPredicate;

/** Any one token of a set. Each is accepted either as itself or as a name, which makes a NAME node. */
final class OneToken extends Rule {
    static final byte REFUSED = 0;
    static final byte ITSELF = 1;
    static final byte AS_NAME = 2;

    /** By symbol. */
    final byte[] roles = new byte[Vocabulary.size()];

    static OneToken of(int symbol) {
        OneToken token = new OneToken();
        token.roles[symbol] = ITSELF;
        return token;
    }

    static OneToken of(byte role, IntPredicate accepts) {
        OneToken token = new OneToken();
        for (int symbol = 0; symbol < token.roles.length; symbol++) {
            token.roles[symbol] = symbol != Vocabulary.PROBE && accepts.test(symbol) ? role : REFUSED;
        }
        return token;
    }

    OneToken or(OneToken other) {
        OneToken union = new OneToken();
        for (int symbol = 0; symbol < roles.length; symbol++) {
            union.roles[symbol] = roles[symbol] != REFUSED ? roles[symbol] : other.roles[symbol];
        }
        return union;
    }

    OneToken without(OneToken other) {
        OneToken rest = new OneToken();
        for (int symbol = 0; symbol < roles.length; symbol++) {
            rest.roles[symbol] = other.roles[symbol] == REFUSED ? roles[symbol] : REFUSED;
        }
        return rest;
    }

    @Override
    boolean match(Cursor cursor) {
        return cursor.accept(this);
    }

    @Override
    void computeFirst() {
        for (int symbol = 0; symbol < roles.length; symbol++) {
            if (roles[symbol] != REFUSED) {
                add(first, symbol);
            }
        }
    }
}
