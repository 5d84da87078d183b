package dev.rookery.rehearsal.clone;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.rehearsal.server.Collations;
import dev.rookery.transfer.dump.Substitute;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.SchemaObject;
import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a clone holds in place of protected values. Columns that a foreign key ties together, or that have one name and
 * kind, are a family, in which equal values get equal stand-ins.
 */
final class StandIns {
    /** Among more stand-ins than this, two rows get the same one too rarely to keep a record. Then the load fails. */
    private static final int AMPLE_BITS = 56;

    private static final int MOST_RECORDED = 1_000_000;
    private static final int DIGEST_DIGITS = 64;
    /** No index compares more characters. */
    private static final int LONGEST_KEY = 3072;

    private static final List<String> INTEGERS =
            List.of("tinyint", "smallint", "mediumint", "int", "", "", "", "bigint");

    private final Scrambler scrambler = new Scrambler();
    private final Map<Place, Substitute> substitutes = new LinkedHashMap<>();
    private final AtomicInteger recorded = new AtomicInteger();

    void plan(Session session, List<Table> tables, Keys keys, MaskRules mask) {
        Map<Place, List<Place>> tied = new HashMap<>();
        tables.forEach(table -> keys.linksOf(table).forEach(link -> {
            for (int i = 0; i < link.columns().size(); i++) {
                Place child = new Place(table, link.columns().get(i));
                Place parent = new Place(link.parent(), link.parentColumns().get(i));
                tied.computeIfAbsent(child, place -> new ArrayList<>()).add(parent);
                tied.computeIfAbsent(parent, place -> new ArrayList<>()).add(child);
            }
        }));
        Map<SchemaObject, Table> byId = tables.stream().collect(Collectors.toMap(Table::id, table -> table));
        // A MERGE table shows the rows of others, so a rule for it counts for them.
        boolean merged = tables.stream().anyMatch(table -> table.engine().equalsIgnoreCase("MRG_MyISAM"));
        List<Place> named = tables.stream()
                .flatMap(table -> table.columns().stream()
                        .filter(column -> mask.protects(
                                table.id().schema(),
                                merged && table.engine().equalsIgnoreCase("MyISAM")
                                        ? ""
                                        : table.id().name(),
                                column.name()))
                        .map(column -> new Place(table, column)))
                .toList();
        // A generated column would be computed again. The other end of a foreign key, and a default, hold the same
        // values.
        Set<Place> withInputs =
                reachable(named, place -> inputs(requireNonNull(byId.get(place.table())), place.column()));
        Set<Place> replaced = reachable(
                withInputs,
                place -> Stream.concat(tied.getOrDefault(place, List.of()).stream(), keys.derivedFrom(place).stream()));
        replaced.removeIf(place -> place.column().generated());
        Map<List<Object>, List<Place>> namesakes = replaced.stream().collect(Collectors.groupingBy(StandIns::kind));
        Map<String, Collations> collations = new HashMap<>();
        for (Place first : replaced) {
            if (!substitutes.containsKey(first)) {
                Set<Place> family = reachable(
                        List.of(first),
                        place -> Stream.concat(
                                tied.getOrDefault(place, List.of()).stream().filter(replaced::contains),
                                requireNonNull(namesakes.get(kind(place))).stream()));
                Set<String> used = family.stream()
                        .map(place -> collations
                                .computeIfAbsent(place.table().schema(), schema -> new Collations(session, schema))
                                .of(place.table(), place.column().name()))
                        .collect(Collectors.toSet());
                assign(family, used, keys);
            }
        }
    }

    Optional<Substitute> of(Place place) {
        return Optional.ofNullable(substitutes.get(place));
    }

    List<String> columns() {
        return substitutes.keySet().stream().map(Place::toString).sorted().toList();
    }

    private void assign(Set<Place> family, Set<String> collations, Keys keys) {
        Place first = family.iterator().next();
        if (first.column().family() == Column.Family.INTEGER) {
            UnaryOperator<byte[]> value = integers(family);
            family.forEach(place ->
                    substitutes.put(place, new Substitute(place.column().quoted(), value)));
            return;
        }
        Optional<Integer> unique = family.stream()
                .flatMap(place -> keys.uniqueWithin(place).stream())
                .min(Comparator.naturalOrder());
        Domain domain = Domain.of(
                first,
                family.stream()
                        .mapToInt(place -> Domain.width(place.column()))
                        .min()
                        .orElseThrow(),
                unique.orElse(Integer.MAX_VALUE),
                unique.isPresent());
        UnaryOperator<BigInteger> numbering =
                unique.isPresent() && domain.size().bitLength() <= AMPLE_BITS
                        ? new Register(first, domain.size().longValue())
                        : digest -> digest.mod(domain.size());
        UnaryOperator<byte[]> value = selected -> {
            int hint = selected.length - DIGEST_DIGITS;
            return domain.value()
                    .apply(
                            numbering.apply(scrambler.digest(Arrays.copyOfRange(selected, hint, selected.length))),
                            new String(selected, 0, hint, US_ASCII));
        };
        family.forEach(place -> substitutes.put(place, new Substitute(fingerprint(place.column(), collations), value)));
    }

    /** A hint at the value's form, then a digest that is equal for values that the server takes for equal. */
    private static String fingerprint(Column column, Set<String> collations) {
        String hint = "''";
        String identity = column.family() == Column.Family.FLOATING
                ? "%1$s + 0e0"
                : column.family() == Column.Family.BYTES ? "%1$s" : "CAST(%1$s AS BINARY)";
        if (column.family() == Column.Family.TEXT) {
            hint = "CASE %s WHEN %%1$s = '' THEN '%s' WHEN LOCATE('@', %%1$s) THEN '%s' ELSE '' END"
                    .formatted(
                            column.dataType().equals("longtext")
                                    ? "WHEN JSON_VALID(%1$s) THEN '" + Domain.JSON + "'"
                                    : "",
                            Domain.EMPTY,
                            Domain.EMAIL);
            String collation = collations.iterator().next();
            String weights = collation.contains("nopad") || collation.contains("_0900_")
                    ? "WEIGHT_STRING(%1$s)"
                    : "WEIGHT_STRING(RTRIM(%1$s))";
            identity = "IF(CHAR_LENGTH(%1$s) > " + LONGEST_KEY + ", CAST(SHA2(%1$s, 256) AS BINARY), "
                    + (collations.size() == 1 ? weights : "CAST(CONVERT(%1$s USING utf8mb4) AS BINARY)") + ")";
        } else if (column.family() == Column.Family.PACKED
                && !List.of("bit", "vector").contains(column.dataType())) {
            hint = "ST_SRID(%1$s)";
            identity = "ST_AsBinary(%1$s)";
        }
        return ("CONCAT(" + hint + ", SHA2(" + identity + ", 256))").formatted(column.quoted());
    }

    /**
     * A number is swapped with another between the same two bounds, so it fits wherever the original did. One bound is
     * half of the smallest type's range, which leaves a counter room to go on.
     */
    private UnaryOperator<byte[]> integers(Set<Place> family) {
        TreeSet<BigInteger> bounds = new TreeSet<>(List.of(BigInteger.ZERO));
        // A counter takes 0 for no value. Anywhere else, a 0 that stayed would give a flag away.
        if (family.stream().anyMatch(place -> place.column().autoIncrement())) {
            bounds.add(BigInteger.ONE);
        }
        for (Place place : family) {
            int bits = 8 * (INTEGERS.indexOf(place.column().dataType()) + 1)
                    - (place.column().columnType().contains("unsigned") ? 0 : 1);
            bounds.addAll(List.of(BigInteger.ONE.shiftLeft(bits - 1), BigInteger.ONE.shiftLeft(bits)));
        }
        return selected -> {
            BigInteger original = new BigInteger(new String(selected, US_ASCII));
            BigInteger size = original.signum() < 0 ? original.not() : original;
            BigInteger low = requireNonNull(bounds.floor(size));
            BigInteger high = requireNonNull(bounds.higher(size));
            BigInteger swapped = low.add(scrambler.permute(size.subtract(low), high.subtract(low)));
            return (original.signum() < 0 ? swapped.not() : swapped).toString().getBytes(US_ASCII);
        };
    }

    private static List<Object> kind(Place place) {
        Column column = place.column();
        return List.of(
                column.name().toLowerCase(Locale.ROOT),
                List.of(Column.Family.TEXT, Column.Family.BYTES, Column.Family.INTEGER)
                                .contains(column.family())
                        ? column.family()
                        : column.columnType());
    }

    private static Stream<Place> inputs(Table table, Column generated) {
        return table.columns().stream()
                .filter(column -> generated.generation().contains(column.quoted()))
                .map(column -> new Place(table, column));
    }

    private static Set<Place> reachable(Collection<Place> starts, Function<Place, Stream<Place>> next) {
        Set<Place> found = new LinkedHashSet<>(starts);
        Deque<Place> open = new ArrayDeque<>(starts);
        while (!open.isEmpty()) {
            next.apply(open.remove()).filter(found::add).forEach(open::add);
        }
        return found;
    }

    /** Gives each value a number of its own, where there are too few for chance to keep them apart. */
    private final class Register implements UnaryOperator<BigInteger> {
        private final Place place;
        private final long size;
        private final Map<Long, Long> numbers = new HashMap<>();
        private final Set<Long> taken = new HashSet<>();

        Register(Place place, long size) {
            this.place = place;
            this.size = size;
        }

        @Override
        public synchronized BigInteger apply(BigInteger digest) {
            return BigInteger.valueOf(numbers.computeIfAbsent(digest.longValue(), seed -> {
                if (taken.size() == size || recorded.incrementAndGet() > MOST_RECORDED) {
                    throw new RookeryException(
                            ErrorCode.LIMIT_REACHED,
                            "The protected column %s is unique and too narrow for more than %,d stand-ins."
                                    .formatted(place, taken.size()),
                            "Clone a sample, or a smaller one.");
                }
                SplittableRandom tries = new SplittableRandom(seed);
                long number = tries.nextLong(size);
                while (!taken.add(number)) {
                    number = tries.nextLong(size);
                }
                return number;
            }));
        }
    }
}
