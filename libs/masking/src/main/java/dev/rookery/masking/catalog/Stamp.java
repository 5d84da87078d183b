package dev.rookery.masking.catalog;

import dev.rookery.engines.Probe;
import dev.rookery.engines.TextRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What tells, more cheaply than asking again, that an answer of the catalogue still holds. */
public sealed interface Stamp permits Stamp.Asked, PostgresStamps.Check {
    /** It holds while a query of its own gives this text. */
    record Asked(String query, String expected) implements Stamp {
        /** A probe for each stamp. {@code text} takes what is compared from the rows. */
        static List<Probe> probes(Set<Stamp> stamps, Function<List<TextRow>, String> text) {
            List<Probe> probes = new ArrayList<>();
            for (Stamp stamp : stamps) {
                Asked asked = (Asked) stamp;
                probes.add(new Probe(asked.query(), rows -> text.apply(rows).equals(asked.expected())));
            }
            return probes;
        }
    }
}
