package dev.rookery.transfer.option;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.sql.Names;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads a call's {@code options}. It collects every problem, and what nobody asked for is unknown. */
public final class OptionReader {
    private static final int MOST_THREADS = 64;
    private static final Pattern SIZE = Pattern.compile("(\\d{1,18})([kMG]?)");
    private static final List<String> HEATWAVE = List.of(
            "ocimds",
            "compatibility",
            "lakehouseTarget",
            "lakehouseSource",
            "heatwaveLoad",
            "convertInnoDbVectorStore");
    private static final List<String> IDLE = List.of(
            "skipUpgradeChecks",
            "disableBulkLoad",
            "allowDataMasking",
            "dataMaskingPolicies",
            "libraries",
            "includeLibraries",
            "excludeLibraries");

    private final JsonNode given;
    private final Set<String> known = new TreeSet<>();
    private final Set<String> withheld = new HashSet<>();
    private final Map<String, String> problems = new LinkedHashMap<>();

    public OptionReader(@Nullable JsonNode options) {
        given = options == null || options.isNull() ? Json.MAPPER.createObjectNode() : options;
    }

    /** The options as given. */
    public JsonNode given() {
        return given;
    }

    /** Makes these unknown to this call; reading one gives its default. */
    void withhold(String... names) {
        withheld.addAll(List.of(names));
    }

    boolean has(String name) {
        return node(name) != null;
    }

    boolean flag(String name, boolean fallback) {
        return read(name, fallback, "true or false", node -> node.isBoolean() ? node.booleanValue() : null);
    }

    int number(String name, int fallback, int least, int most) {
        return read(
                name,
                fallback,
                "a whole number from %d to %d".formatted(least, most),
                node -> node.isIntegralNumber()
                                && node.canConvertToInt()
                                && node.intValue() >= least
                                && node.intValue() <= most
                        ? node.intValue()
                        : null);
    }

    int threads(String name, int fallback) {
        return number(name, fallback, 1, MOST_THREADS);
    }

    Duration seconds(String name) {
        return read(
                name,
                Duration.ZERO,
                "seconds, from 0 to 1000000",
                node -> node.isNumber() && node.asDouble() >= 0 && node.asDouble() <= 1e6
                        ? Duration.ofMillis(Math.round(node.asDouble() * 1000))
                        : null);
    }

    String text(String name, String fallback) {
        return read(name, fallback, "a string", node -> node.isString() ? node.stringValue() : null);
    }

    long size(String name, long fallback, long least) {
        return read(name, fallback, "a size such as 64M, of at least " + least + " bytes", node -> {
            Matcher size = SIZE.matcher(node.isString() || node.isIntegralNumber() ? node.asString() : "");
            if (!size.matches()) {
                return null;
            }
            BigInteger bytes = new BigInteger(size.group(1))
                    .multiply(BigInteger.valueOf(1000)
                            .pow(List.of("", "k", "M", "G").indexOf(size.group(2))));
            return bytes.bitLength() < 62 && bytes.longValue() >= least ? bytes.longValue() : null;
        });
    }

    /** One of the constants given, in any letter case. */
    <E extends Enum<E>> E choice(String name, E fallback, List<E> choices) {
        return read(
                name,
                fallback,
                "one of " + Names.list(choices).toLowerCase(Locale.ROOT),
                node -> choices.stream()
                        .filter(choice -> node.isString() && choice.name().equalsIgnoreCase(node.stringValue()))
                        .findFirst()
                        .orElse(null));
    }

    List<String> texts(String name) {
        return read(name, List.of(), "a list of strings", OptionReader::textsOf);
    }

    /** An object whose keys are {@code schema.table}. */
    <T> Map<List<String>, T> byTable(String name, String valueKind, Function<JsonNode, @Nullable T> valueOf) {
        return read(name, Map.of(), "an object from schema.table to " + valueKind, node -> {
            Map<List<String>, T> values = new LinkedHashMap<>();
            for (Map.Entry<String, JsonNode> entry : node.properties()) {
                List<String> table = Names.split(entry.getKey(), '.', "`");
                T value = valueOf.apply(entry.getValue());
                if (table.size() != 2 || value == null || values.put(table, value) != null) {
                    return null;
                }
            }
            return node.isObject() ? values : null;
        });
    }

    static @Nullable List<String> textsOf(JsonNode node) {
        return node.isArray() && node.valueStream().allMatch(JsonNode::isString)
                ? node.valueStream().map(JsonNode::stringValue).toList()
                : null;
    }

    void refuse(String name, String reason) {
        problems.putIfAbsent(name, reason);
    }

    void refuseTogether(boolean clash, String name, String other) {
        if (clash) {
            refuse(name, "conflicts with " + other);
        }
    }

    /** Throws if any option was wrong. Returns notes about those that do nothing. */
    public List<String> finish() {
        List<String> notes = new ArrayList<>();
        boolean unknown = false;
        for (Map.Entry<String, JsonNode> option : given.properties()) {
            String name = option.getKey();
            if (IDLE.contains(name)) {
                notes.add("The option " + name + " does nothing in Rookery.");
            } else if (HEATWAVE.contains(name)) {
                if (isSet(option.getValue())) {
                    refuse(name, "serves Oracle's MySQL HeatWave Service, which Rookery does not target");
                }
            } else if (!known.contains(name)) {
                refuse("%.64s".formatted(name), "is not an option of this tool");
                unknown = true;
            }
        }
        if (problems.isEmpty()) {
            return notes;
        }
        StringBuilder text = new StringBuilder("Invalid options: " + String.join(", ", problems.keySet()) + ".");
        problems.forEach((name, reason) -> text.append(" `%s` %s.".formatted(name, reason)));
        throw new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                text.toString(),
                unknown ? "The options are: " + String.join(", ", known) + "." : "Correct them and call again.");
    }

    /** Every option that has been asked for. */
    public Set<String> known() {
        return Set.copyOf(known);
    }

    private static boolean isSet(JsonNode value) {
        return value.isContainer()
                ? !value.isEmpty()
                : !value.isNull() && !List.of("", "false").contains(value.asString());
    }

    <T> T read(String name, T fallback, String expected, Function<JsonNode, @Nullable T> convert) {
        JsonNode node = node(name);
        T value = node == null ? fallback : convert.apply(node);
        if (value == null) {
            refuse(name, "must be " + expected);
        }
        return value == null ? fallback : value;
    }

    private @Nullable JsonNode node(String name) {
        if (withheld.contains(name)) {
            return null;
        }
        known.add(name);
        return given.hasNonNull(name) ? given.get(name) : null;
    }
}
