package dev.rookery.masking.catalog;

import dev.rookery.engines.Probe;
import dev.rookery.engines.TextRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What tells, more cheaply than asking again, that an answer of the catalogue still holds. */
public sealed interface Stamp permits Stamp.Asked, Stamp.NoRows, PostgresStamps.Check {
    /** It holds while a query of its own finds nothing. */
    record NoRows(String query) implements Stamp {}

    /** It holds while a query of its own gives this text. */
    record Asked(String query, String expected) implements Stamp {}

    /** A probe for each stamp that has a query of its own. {@code text} takes what is compared from the rows. */
    static List<Probe> probes(Set<Stamp> stamps, Function<List<TextRow>, String> text) {
        List<Probe> probes = new ArrayList<>();
        for (Stamp stamp : stamps) {
            probes.add(
                    switch (stamp) {
                        case NoRows(String query) -> new Probe(query, List::isEmpty);
                        case Asked(String query, String expected) ->
                            new Probe(query, rows -> text.apply(rows).equals(expected));
                        case PostgresStamps.Check shared -> throw new IllegalArgumentException(shared.toString());
                    });
        }
        return probes;
    }
}
