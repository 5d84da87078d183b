package dev.rookery.rehearsal.trial;

import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds out how a server alters a table. Left alone, it takes the cheapest way that it can; asked for one that it cannot
 * take, it refuses before it changes anything. So it is asked for each in turn, cheapest first.
 */
final class Alteration {
    record Method(StatementReport.Algorithm algorithm, boolean blocksWrites) {}

    /** The statement, with the clauses that demand one method. */
    record Way(Tokens sql, Method method) {}

    static final Method BLOCKING_COPY = new Method(StatementReport.Algorithm.COPY, true);

    /** Not supported, with and without a reason; no such algorithm; INSTANT beside LOCK; too many instant changes. */
    private static final Set<Integer> REFUSALS = Set.of(1845, 1846, 1800, 1221, 1795, 4080, 4092);

    private final BiFunction<String, String, Tokens> demanding;
    private final String algorithm;
    private final String lock;
    private final boolean repartitions;

    private Alteration(Tokens statement, BiFunction<String, String, Tokens> demanding) {
        this.demanding = demanding;
        repartitions = statement.find(0, "PARTITION", "BY") > 0 || statement.find(0, "REMOVE", "PARTITIONING") > 0;
        algorithm = asked(statement, "ALGORITHM", List.of("INSTANT", "NOCOPY", "INPLACE", "COPY"));
        lock = statement.is(1, "ONLINE") ? "NONE" : asked(statement, "LOCK", List.of("NONE", "SHARED", "EXCLUSIVE"));
    }

    /** Empty for all but ALTER TABLE, CREATE INDEX and DROP INDEX. */
    static Optional<Alteration> of(Tokens written) {
        Tokens statement = withoutDefault(withoutDefault(written, "ALGORITHM"), "LOCK");
        int table = statement.find(1, "TABLE");
        if (statement.is(0, "ALTER") && table > 0 && table <= 3) {
            int name = statement.is(table + 1, "IF", "EXISTS") ? table + 3 : table + 1;
            int last = statement.type(name + 1) == TokenType.DOT ? name + 2 : name;
            int end = statement.is(last + 1, "NOWAIT") ? last + 1 : statement.is(last + 1, "WAIT") ? last + 2 : last;
            String comma = end + 1 >= statement.size() ? " " : ", ";
            return end >= statement.size()
                    ? Optional.empty()
                    : Optional.of(new Alteration(
                            statement,
                            (way, lock) -> statement.insertAfter(
                                    end, " " + way + (lock.isEmpty() ? "" : ", " + lock) + comma)));
        }
        int index = statement.find(1, "INDEX");
        int on = statement.find(1, "ON");
        if (statement.is(0, "DROP", "INDEX")
                && on > 0
                && statement.size() == (statement.type(on + 2) == TokenType.DOT ? on + 4 : on + 2)) {
            // MariaDB's DROP INDEX takes no ALGORITHM.
            return of(statement.rewrite(
                    0,
                    statement.size(),
                    "ALTER TABLE %s %s",
                    statement.part(on + 1, statement.size()),
                    statement.part(0, on)));
        }
        boolean onIndex = index > 0
                && on > index
                && IntStream.range(1, index)
                        .allMatch(i -> Stream.of("OR", "REPLACE", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR")
                                .anyMatch(word -> statement.is(i, word)));
        return onIndex
                ? Optional.of(new Alteration(
                        statement, (way, lock) -> statement.insertAfter(statement.size() - 1, " " + way + " " + lock)))
                : Optional.empty();
    }

    static boolean isRefusalOfTheWay(RookeryException e) {
        return REFUSALS.contains(Errors.numberOf(e));
    }

    /** A clause of the statement's own is never overruled. If all these are refused, it is run as written. */
    List<Way> ways() {
        if (repartitions) {
            // This copies every row, though MariaDB accepts any ALGORITHM for it.
            return List.of();
        }
        boolean mayShare = lock.isEmpty() || lock.equals("NONE");
        List<Way> ways = new ArrayList<>();
        if (algorithm.isEmpty() || algorithm.equals("INSTANT")) {
            ways.add(way("INSTANT", "", StatementReport.Algorithm.INSTANT, false));
        }
        if (!algorithm.equals("INSTANT") && !algorithm.equals("COPY")) {
            String inPlace = algorithm.isEmpty() ? "INPLACE" : algorithm;
            if (mayShare) {
                ways.add(way(inPlace, "LOCK=NONE", StatementReport.Algorithm.IN_PLACE, false));
            }
            ways.add(way(inPlace, "", StatementReport.Algorithm.IN_PLACE, true));
        }
        if (mayCopy() && mayShare) {
            ways.add(way("COPY", "LOCK=NONE", StatementReport.Algorithm.COPY, false));
        }
        return ways;
    }

    /** Whether a copy is left once all cheaper ways are refused. */
    boolean mayCopy() {
        return repartitions || algorithm.isEmpty() || algorithm.equals("COPY");
    }

    private Way way(String name, String lockClause, StatementReport.Algorithm reported, boolean blocksWrites) {
        return new Way(demanding.apply("ALGORITHM=" + name, lockClause), new Method(reported, blocksWrites));
    }

    /** It asks for nothing, yet would overrule the clause that is put before it. */
    private static Tokens withoutDefault(Tokens statement, String clause) {
        for (int at = statement.find(1, clause); at > 0; at = statement.find(at + 1, clause)) {
            int value = statement.type(at + 1) == TokenType.EQUAL ? at + 2 : at + 1;
            if (statement.is(value, "DEFAULT")) {
                return statement.type(at - 1) == TokenType.COMMA
                        ? statement.replace(at - 1, value + 1, "")
                        : statement.replace(
                                at, statement.type(value + 1) == TokenType.COMMA ? value + 2 : value + 1, "");
            }
        }
        return statement;
    }

    private static String asked(Tokens statement, String clause, List<String> values) {
        for (int at = statement.find(1, clause); at > 0; at = statement.find(at + 1, clause)) {
            int value = statement.type(at + 1) == TokenType.EQUAL ? at + 2 : at + 1;
            Optional<String> found =
                    values.stream().filter(word -> statement.is(value, word)).findFirst();
            if (found.isPresent()) {
                return found.get();
            }
        }
        return "";
    }
}
