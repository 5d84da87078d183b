package dev.rookery.tools;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The arguments that a record declares: their JSON Schema, and the checks on the way from JSON to the record. */
final class RecordShape<R> {
    private static final int MOST_UNKNOWN_SHOWN = 5;
    private static final int LONGEST_NAME_SHOWN = 64;

    private final List<Argument> arguments;
    private final List<String> names;
    private final Constructor<R> constructor;

    RecordShape(Class<R> type) {
        RecordComponent[] components = type.getRecordComponents();
        arguments = Stream.of(components).map(Argument::of).toList();
        names = arguments.stream().map(Argument::name).toList();
        try {
            constructor = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new LinkageError(type.getName(), e);
        }
        constructor.setAccessible(true);
    }

    private RecordShape(RecordShape<R> whole, Set<String> hidden, Map<String, ?> fixed) {
        arguments = whole.arguments.stream()
                .map(argument ->
                        hidden.contains(argument.name()) ? argument.fixedAt(fixed.get(argument.name())) : argument)
                .toList();
        names = whole.names.stream().filter(name -> !hidden.contains(name)).toList();
        constructor = whole.constructor;
    }

    RecordShape<R> without(Set<String> hidden, Map<String, ?> fixed) {
        return new RecordShape<>(this, hidden, fixed);
    }

    /** Those that a caller can give. */
    List<Argument> arguments() {
        return arguments.stream()
                .filter(argument -> names.contains(argument.name()))
                .toList();
    }

    ObjectNode schema() {
        ObjectNode schema = Json.MAPPER.createObjectNode().put("type", "object");
        ObjectNode properties = schema.putObject("properties");
        for (Argument argument : arguments()) {
            properties.set(argument.name(), argument.schema());
            if (argument.required()) {
                schema.withArrayProperty("required").add(argument.name());
            }
        }
        return schema;
    }

    /** Reports every bad argument at once. A null counts as left out. Values are never quoted, as one may be a secret. */
    R bind(Map<?, ?> json) {
        List<String> problems = new ArrayList<>();
        for (Object given : json.keySet()) {
            if (!names.contains(given) && problems.size() < MOST_UNKNOWN_SHOWN) {
                problems.add(("`%." + LONGEST_NAME_SHOWN + "s` is not an argument").formatted(given));
            }
        }
        @Nullable Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            Argument argument = arguments.get(i);
            Object given = json.get(argument.name());
            try {
                values[i] =
                        given == null ? argument.fallback() : argument.type().read(given);
            } catch (RookeryException nested) {
                problems.add("in `%s`: %s".formatted(argument.name(), nested.getMessage()));
                continue;
            }
            if (values[i] == null && (given != null || argument.required())) {
                problems.add("`%s` %s %s"
                        .formatted(
                                argument.name(),
                                given == null ? "is missing; it is" : "must be",
                                argument.type().expectation()));
            }
        }
        if (!problems.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    String.join("; ", problems),
                    names.isEmpty()
                            ? "Call again without arguments."
                            : "Nothing was run. The arguments are: " + String.join(", ", names) + ".");
        }
        return construct(values);
    }

    private R construct(@Nullable Object[] values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RookeryException brokenRule ? brokenRule : new IllegalStateException(e);
        }
    }
}
