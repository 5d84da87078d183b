package dev.rookery.tools;

import dev.rookery.access.UserPaths;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.tool.Alias;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Location;
import dev.rookery.contracts.tool.Range;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A Java type that a tool's argument may have: its JSON Schema, and how a JSON value becomes it. */
sealed interface ArgumentType {
    int LONGEST_NAME = 4096;
    int MOST_ITEMS = 100_000;

    /** Keeps to the part of JSON Schema that every client takes: no references, no type lists, no combinators at the root. */
    ObjectNode schema();

    /** Completes "must be …". */
    String expectation();

    /** Null when the value does not fit. Models often quote numbers and booleans, so those are read too. */
    @Nullable
    Object read(Object json);

    static ArgumentType of(Type type, @Nullable Range range, boolean longText) {
        if (type == String.class) {
            return new Text(longText ? Integer.MAX_VALUE : LONGEST_NAME);
        }
        if (type == ObjectNode.class || type == ArrayNode.class) {
            return new Tree(type == ArrayNode.class);
        }
        if (type == Path.class) {
            return new FilePath();
        }
        if (type == ConnectionRef.class) {
            return new Wrapped("a connection id", id -> new ConnectionRef(id, ""));
        }
        if (type == Location.class) {
            return new Wrapped("a path", Location::of);
        }
        if (type == boolean.class || type == Boolean.class) {
            return new Flag();
        }
        if (type == int.class || type == Integer.class) {
            return Whole.within(range, Integer.MIN_VALUE, Integer.MAX_VALUE);
        }
        if (type == long.class || type == Long.class) {
            return Whole.within(range, Long.MIN_VALUE, Long.MAX_VALUE);
        }
        if (type instanceof Class<?> plain && plain.isEnum()) {
            return new Choice(Stream.of(plain.getEnumConstants())
                    .<Enum<?>>map(constant -> (Enum<?>) constant)
                    .toList());
        }
        if (type instanceof Class<?> plain && plain.isRecord()) {
            return new Nested(new RecordShape<>(plain));
        }
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            Type item = list.getActualTypeArguments()[0];
            return item == Object.class ? new Scalars() : new ListOf(of(item, range, longText));
        }
        throw new IllegalArgumentException("A tool's argument cannot be a " + type);
    }

    private static ObjectNode typed(String type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }

    /** Half of a surrogate pair would reach a database as a question mark. */
    private static boolean isUnicode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
                return false;
            }
        }
        return true;
    }

    /** Any JSON object, or an array of them, for the tool itself to judge. Models often send one as a string. */
    record Tree(boolean array) implements ArgumentType {
        @Override
        public ObjectNode schema() {
            return array ? typed("array").set("items", typed("object")) : typed("object");
        }

        @Override
        public String expectation() {
            return array ? "a JSON array" : "a JSON object";
        }

        @Override
        public @Nullable Object read(Object json) {
            try {
                JsonNode tree =
                        json instanceof String text ? Json.MAPPER.readTree(text) : Json.MAPPER.valueToTree(json);
                return (array ? tree.isArray() : tree.isObject()) ? tree : null;
            } catch (JacksonException notJson) {
                return null;
            }
        }
    }

    /** An object with a record's arguments. They are not listed, so the argument's description names them. */
    record Nested(RecordShape<?> shape) implements ArgumentType {
        @Override
        public ObjectNode schema() {
            return typed("object");
        }

        @Override
        public String expectation() {
            return "a JSON object";
        }

        @Override
        public @Nullable Object read(Object json) {
            Object tree = new Tree(false).read(json);
            return tree == null ? null : shape.bind(Json.MAPPER.convertValue(tree, Map.class));
        }
    }

    record Text(int longest) implements ArgumentType {
        @Override
        public ObjectNode schema() {
            return typed("string");
        }

        @Override
        public String expectation() {
            return "a string of " + (longest == LONGEST_NAME ? "up to 4,096 " : "") + "whole Unicode characters";
        }

        @Override
        public @Nullable Object read(Object json) {
            return json instanceof String text && text.length() <= longest && isUnicode(text) ? json : null;
        }
    }

    record FilePath() implements ArgumentType {
        @Override
        public ObjectNode schema() {
            return typed("string");
        }

        @Override
        public String expectation() {
            return "a path";
        }

        @Override
        public @Nullable Object read(Object json) {
            return json instanceof String path
                            && !path.isBlank()
                            && path.length() <= LONGEST_NAME
                            && path.indexOf('\0') < 0
                    ? UserPaths.absolute(path)
                    : null;
        }
    }

    /** Text that is not blank, as a type of its own. */
    record Wrapped(String expectation, Function<String, Object> wrap) implements ArgumentType {
        @Override
        public ObjectNode schema() {
            return typed("string");
        }

        @Override
        public @Nullable Object read(Object json) {
            return json instanceof String text && !text.isBlank() && text.length() <= LONGEST_NAME
                    ? wrap.apply(text)
                    : null;
        }
    }

    record Flag() implements ArgumentType {
        @Override
        public ObjectNode schema() {
            return typed("boolean");
        }

        @Override
        public String expectation() {
            return "true or false";
        }

        @Override
        public @Nullable Object read(Object json) {
            return (json instanceof Boolean || json.equals("true") || json.equals("false"))
                    ? Boolean.valueOf(json.toString())
                    : null;
        }
    }

    /** {@code min} and {@code max} are the declared bounds; the Java type may set narrower ones. */
    record Whole(long min, long max, boolean fitsInt) implements ArgumentType {
        private static final Pattern DIGITS = Pattern.compile("-?\\d{1,19}");

        static Whole within(@Nullable Range range, long typeMin, long typeMax) {
            boolean fitsInt = typeMax == Integer.MAX_VALUE;
            return range == null
                    ? new Whole(typeMin, typeMax, fitsInt)
                    : new Whole(range.min(), Math.min(range.max(), typeMax), fitsInt);
        }

        @Override
        public ObjectNode schema() {
            ObjectNode schema = typed("integer");
            if (min > Integer.MIN_VALUE) {
                schema.put("minimum", min);
            }
            return max < Integer.MAX_VALUE ? schema.put("maximum", max) : schema;
        }

        @Override
        public String expectation() {
            return min > Integer.MIN_VALUE ? "a whole number from " + min + " to " + max : "a whole number";
        }

        @Override
        public @Nullable Object read(Object json) {
            if (!(json instanceof Number
                    || (json instanceof String text && DIGITS.matcher(text).matches()))) {
                return null;
            }
            try {
                long value = json instanceof Integer small ? small : new BigDecimal(json.toString()).longValueExact();
                if (value < min || value > max) {
                    return null;
                }
                return fitsInt ? (Object) (int) value : (Object) value;
            } catch (ArithmeticException notWhole) {
                return null;
            }
        }
    }

    record Choice(List<Enum<?>> constants) implements ArgumentType {
        @Override
        public ObjectNode schema() {
            ObjectNode schema = typed("string");
            labels().forEach(schema.putArray("enum")::add);
            return schema;
        }

        @Override
        public String expectation() {
            return "one of " + String.join(", ", labels());
        }

        @Override
        public @Nullable Object read(Object json) {
            for (Enum<?> constant : constants) {
                if (json instanceof String text
                        && (constant.name().equalsIgnoreCase(text)
                                || aliases(constant).contains(text.toLowerCase(Locale.ROOT)))) {
                    return constant;
                }
            }
            return null;
        }

        private List<String> labels() {
            return constants.stream()
                    .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                    .toList();
        }

        private static List<String> aliases(Enum<?> constant) {
            try {
                Alias alias =
                        constant.getDeclaringClass().getField(constant.name()).getAnnotation(Alias.class);
                return alias == null ? List.of() : List.of(alias.value());
            } catch (NoSuchFieldException e) {
                throw new LinkageError(constant.name(), e);
            }
        }
    }

    record ListOf(ArgumentType item) implements ArgumentType {
        @Override
        public ObjectNode schema() {
            return typed("array").set("items", item.schema());
        }

        @Override
        public String expectation() {
            return "an array of up to 100,000 items, each " + item.expectation();
        }

        @Override
        public @Nullable Object read(Object json) {
            if (json instanceof String one && item instanceof Wrapped) {
                return read(List.of(one));
            }
            if (!(json instanceof List<?> items) || items.size() > MOST_ITEMS) {
                return null;
            }
            List<Object> values = new ArrayList<>();
            for (Object each : items) {
                // Models often leave the quotes off a number in a list of strings.
                Object value = each == null
                        ? null
                        : item.read(item instanceof Text && each instanceof Number ? each.toString() : each);
                if (value == null) {
                    return null;
                }
                values.add(value);
            }
            return List.copyOf(values);
        }
    }

    record Scalars() implements ArgumentType {
        @Override
        public ObjectNode schema() {
            ObjectNode schema = typed("array");
            ArrayNode choices = schema.putObject("items").putArray("anyOf");
            Stream.of("string", "number", "boolean", "null").forEach(type -> choices.add(typed(type)));
            return schema;
        }

        @Override
        public String expectation() {
            return "an array of up to 100,000 Unicode strings, numbers within a double's range, booleans and nulls";
        }

        @Override
        public @Nullable Object read(Object json) {
            return json instanceof List<?> items
                            && items.size() <= MOST_ITEMS
                            && items.stream().allMatch(Scalars::isScalar)
                    ? json
                    : null;
        }

        private static boolean isScalar(@Nullable Object item) {
            return switch (item) {
                case null -> true;
                case String text -> isUnicode(text);
                // Beyond a double's range, a database would store infinity or zero.
                case BigDecimal number ->
                    Double.isFinite(number.doubleValue()) && (number.doubleValue() != 0 || number.signum() == 0);
                default -> item instanceof Number || item instanceof Boolean;
            };
        }
    }
}
