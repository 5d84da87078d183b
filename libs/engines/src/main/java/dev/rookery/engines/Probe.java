package dev.rookery.engines;

import dev.rookery.contracts.RookeryException;
import java.util.List;
import java.util.function.Predicate;

/** One of Rookery's own small queries, and what its rows must be. One that the server refuses does not pass. */
public record Probe(String query, Predicate<List<TextRow>> passes) {
    /** Asks each in a round trip of its own. */
    public static boolean allPass(List<Probe> probes, SqlSession session) {
        try {
            return probes.stream().allMatch(probe -> probe.passes().test(TextRow.query(session, probe.query())));
        } catch (RookeryException e) {
            if (!session.isOpen()) {
                throw e;
            }
            return false;
        }
    }
}
