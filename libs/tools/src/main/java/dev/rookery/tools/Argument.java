package dev.rookery.tools;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.LongText;
import dev.rookery.contracts.tool.Range;
import java.lang.reflect.RecordComponent;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One argument of a tool, read from a component of its record. */
record Argument(
        String name,
        Doc doc,
        ArgumentType type,
        boolean required,
        @Nullable Object fallback) {
    private static final Pattern WORD_START = Pattern.compile("(?=[A-Z])");

    static Argument of(RecordComponent component) {
        String name = String.join("_", WORD_START.split(component.getName())).toLowerCase(Locale.ROOT);
        Doc doc = requireNonNull(component.getAnnotation(Doc.class), () -> component + " needs @Doc");
        ArgumentType type = ArgumentType.of(
                component.getGenericType(),
                component.getAnnotation(Range.class),
                component.isAnnotationPresent(LongText.class));
        Default fallback = component.getAnnotation(Default.class);
        if (fallback != null) {
            return new Argument(
                    name,
                    doc,
                    type,
                    false,
                    requireNonNull(type.read(fallback.value()), () -> component + " has a bad @Default"));
        }
        return new Argument(name, doc, type, !component.getAnnotatedType().isAnnotationPresent(Nullable.class), null);
    }

    Argument fixedAt(@Nullable Object value) {
        return new Argument(name, doc, type, false, value == null ? fallback : value);
    }

    ObjectNode schema() {
        ObjectNode schema = type.schema();
        if (doc.listed()) {
            schema.put("description", doc.value());
        }
        switch (fallback) {
            case null -> {}
            case Boolean flag -> schema.put("default", flag);
            case Number number -> schema.put("default", number.longValue());
            case Enum<?> constant -> schema.put("default", constant.name().toLowerCase(Locale.ROOT));
            default -> schema.put("default", fallback.toString());
        }
        return schema;
    }
}
