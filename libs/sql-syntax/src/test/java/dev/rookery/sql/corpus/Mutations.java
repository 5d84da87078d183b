package dev.rookery.sql.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.SqlMode;
import dev.rookery.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Deletes one token, swaps two neighbours, or inserts a token that some statement holds. */
public final class Mutations {
    private static final int MAX_LENGTH = 2000;

    private Mutations() {}

    public static List<String> of(List<String> statements, long seed, int count) {
        Random random = new Random(seed);
        List<String> mutants = new ArrayList<>();
        while (mutants.size() < count) {
            Tokens tokens = pick(statements, random);
            int index = random.nextInt(tokens.count() - 1);
            String before = new String(tokens.bytes(), 0, tokens.start(index), UTF_8);
            switch (mutants.size() % 3) {
                case 0 -> mutants.add(cut(tokens, index + random.nextInt(2)));
                case 1 ->
                    mutants.add(before + " " + tokens.text(index + 1) + " " + tokens.text(index) + " "
                            + from(tokens, tokens.end(index + 1)));
                default -> {
                    Tokens other = pick(statements, random);
                    mutants.add(insert(
                            tokens, random.nextInt(tokens.count() + 1), other.text(random.nextInt(other.count()))));
                }
            }
        }
        return mutants;
    }

    private static String cut(Tokens tokens, int index) {
        return new String(tokens.bytes(), 0, tokens.start(index), UTF_8) + " " + from(tokens, tokens.end(index));
    }

    private static String insert(Tokens tokens, int index, String token) {
        return new String(tokens.bytes(), 0, tokens.start(index), UTF_8) + " " + token + " "
                + from(tokens, tokens.start(index));
    }

    private static String from(Tokens tokens, int offset) {
        return new String(tokens.bytes(), offset, tokens.to() - offset, UTF_8);
    }

    private static Tokens pick(List<String> statements, Random random) {
        while (true) {
            byte[] sql = statements.get(random.nextInt(statements.size())).getBytes(UTF_8);
            Tokens tokens = new Tokens(sql, 0, Math.min(sql.length, MAX_LENGTH), SqlMode.of(""), 101119);
            if (sql.length <= MAX_LENGTH && tokens.count() > 1) {
                return tokens;
            }
        }
    }
}
