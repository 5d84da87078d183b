package dev.rookery.sql.outline;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Things by name, in the order first seen. Names compare without regard to case. */
final class Names<T> {
    private final Map<String, T> byKey = new LinkedHashMap<>();

    static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    @Nullable
    T get(String name) {
        return byKey.get(key(name));
    }

    T getOrAdd(String name, Supplier<T> missing) {
        return byKey.computeIfAbsent(key(name), key -> missing.get());
    }

    void put(String name, T value) {
        byKey.put(key(name), value);
    }

    @Nullable
    T remove(String name) {
        return byKey.remove(key(name));
    }

    Collection<T> values() {
        return byKey.values();
    }

    <R> List<R> map(Function<T, R> mapper) {
        return byKey.values().stream().map(mapper).toList();
    }
}
