package dev.rookery.masking.catalog;

import java.util.List;
import java.util.function.Function;

/** An answer of the catalogue. If it is {@code lasting}, it holds for as long as its stamps do. */
public record Stamped<T>(T answer, boolean lasting, List<Stamp> stamps) {
    /** It has to be asked for again by each statement. */
    static <T> Stamped<T> once(T answer) {
        return new Stamped<>(answer, false, List.of());
    }

    static <T> Stamped<T> lasting(T answer, Stamp... stamps) {
        return new Stamped<>(answer, true, List.of(stamps));
    }

    public <R> Stamped<R> map(Function<T, R> change) {
        return new Stamped<>(change.apply(answer), lasting, stamps);
    }
}
