package dev.rookery.transfer.imports;

import dev.rookery.transfer.server.BadValue;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which of two ways one column's values are spelled in, such as day first or month first. A value that has one reading
 * is evidence. One that has two relies on it, and from then on no value may contradict it.
 */
final class Doubt<T> {
    private final String advice;
    private final Map<T, String> evidence = new LinkedHashMap<>();
    private @Nullable T reliedOn;
    private String relier = "";

    /** @param advice names the option that settles it */
    Doubt(String advice) {
        this.advice = advice;
    }

    void saw(T way, String value) {
        if (reliedOn != null && !reliedOn.equals(way)) {
            throw new BadValue(
                    value,
                    "is spelled unlike the column's other values, so %s has two readings"
                            .formatted(BadValue.shown(relier)),
                    "Spell the whole column one way.");
        }
        evidence.putIfAbsent(way, value);
    }

    /** @param survey looks for evidence further on in the file */
    T settle(String value, String readings, Supplier<Optional<T>> survey) {
        if (reliedOn == null) {
            Optional<T> way = evidence.isEmpty()
                    ? survey.get()
                    : evidence.keySet().stream().findFirst().filter(first -> evidence.size() == 1);
            reliedOn = way.orElseThrow(() ->
                    new BadValue(value, "may be " + readings + ", and the column's other values do not tell", advice));
            relier = value;
        }
        return reliedOn;
    }
}
