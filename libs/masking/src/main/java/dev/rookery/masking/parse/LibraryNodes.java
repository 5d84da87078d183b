package dev.rookery.masking.parse;

import dev.rookery.masking.model.Unreadable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Walks the library's tree by its fields. Its own visitors skip parts of some nodes, and each release adds clauses; a
 * part that lineage never sees would be a leak.
 */
final class LibraryNodes {
    private static final String LIBRARY = "net.sf.jsqlparser";
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return Stream.<Class<?>>iterate(type, owner -> owner.getName().startsWith(LIBRARY), Class::getSuperclass)
                    .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
                    .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
                    .filter(Field::trySetAccessible)
                    .toList();
        }
    };

    private static final Map<String, Set<String>> NAMES = new ConcurrentHashMap<>();

    private LibraryNodes() {}

    /** The nodes and lists directly below a node, but for the named fields. */
    static List<Object> children(Object node, String... except) {
        List<Object> children = new ArrayList<>();
        switch (node) {
            case Collection<?> items -> children.addAll(items);
            case Map<?, ?> map -> children.addAll(map.entrySet());
            case Map.Entry<?, ?> entry -> children.addAll(Arrays.asList(entry.getKey(), entry.getValue()));
            default -> {}
        }
        for (Field field : FIELDS.get(node.getClass())) {
            if (!List.of(except).contains(field.getName())) {
                Object value = value(field, node);
                boolean plainList = value instanceof Collection
                        && !value.getClass().getName().startsWith(LIBRARY);
                children.addAll(plainList ? (Collection<?>) value : Collections.singleton(value));
            }
        }
        children.removeIf(child -> !isNode(child));
        return children;
    }

    /** Fails if the node has a part beyond the named fields. */
    static void requireOnly(Object node, String handled) {
        for (Field field : FIELDS.get(node.getClass())) {
            Object value = value(field, node);
            if ((isNode(value) || value instanceof String)
                    && !NAMES.computeIfAbsent(handled, list -> Set.copyOf(List.of(list.split("\\s+"))))
                            .contains(field.getName())) {
                throw new Unreadable("the clause `%s` cannot be followed".formatted(field.getName()));
            }
        }
    }

    private static boolean isNode(@Nullable Object value) {
        return switch (value) {
            case null -> false;
            case Enum<?> constant -> false;
            case Collection<?> items -> !items.isEmpty();
            case Map<?, ?> map -> true;
            case Map.Entry<?, ?> entry -> true;
            default -> value.getClass().getName().startsWith(LIBRARY);
        };
    }

    private static @Nullable Object value(Field field, Object node) {
        try {
            return field.get(node);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
