package dev.rookery.gateway.engines;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded queries over the planted tables, each with what must come of it. All columns are text, so that any two unite. */
final class RandomQueries {
    enum Kind {
        CLEAR,
        BARE,
        DERIVED
    }

    /** @param exact it may be neither refused nor masked more than {@code kinds} say */
    record Sample(String sql, List<Kind> kinds, boolean exact) {
        /** A failing cast may stand in a branch of CASE. That one bit is a limit which the manual states. */
        boolean failsByValue() {
            return sql.contains("CASE WHEN");
        }
    }

    private record Value(String sql, Kind kind) {}

    private record Rows(String sql, List<Value> columns) {}

    private static final List<String> CLASHING = List.of("city", "nick", "item", "who", "town", "CITY", "id", "shout");

    private final Random random;
    private final Engine engine;
    private int names;
    private boolean sly;

    RandomQueries(Engine engine, long seed) {
        this.engine = engine;
        random = new Random(seed);
    }

    /** One in three is sly: its names clash or go unqualified, and it filters and sorts by what it may not. */
    Sample next() {
        names = 0;
        sly = random.nextInt(3) == 0;
        Rows rows = query(random.nextInt(4), 1 + random.nextInt(3));
        return new Sample(rows.sql(), rows.columns().stream().map(Value::kind).toList(), !sly);
    }

    private Rows query(int depth, int width) {
        return switch (depth == 0 ? 0 : random.nextInt(8)) {
            case 1 -> union(depth, width);
            case 2 -> with(depth, width);
            case 3 -> recursive(width);
            default -> select(depth, width);
        };
    }

    private Rows union(int depth, int width) {
        Rows first = select(depth - 1, width);
        Rows second = select(depth - 1, width);
        List<Value> columns = new ArrayList<>();
        boolean comparable = true;
        for (int i = 0; i < width; i++) {
            Kind one = first.columns().get(i).kind();
            Kind other = second.columns().get(i).kind();
            columns.add(new Value(first.columns().get(i).sql(), one == other ? one : Kind.DERIVED));
            comparable &= one != Kind.DERIVED && other != Kind.DERIVED;
        }
        String operator = comparable || sly ? pick("UNION", "UNION ALL", "EXCEPT", "INTERSECT") : "UNION ALL";
        return new Rows(first.sql() + " " + operator + " " + second.sql(), columns);
    }

    private Rows with(int depth, int width) {
        Rows inner = query(depth - 1, 1 + random.nextInt(3));
        String name = sly && random.nextInt(4) == 0 ? "notes" : "w" + ++names;
        List<Value> columns = renamed(inner.columns());
        Rows body = select(depth - 1, width, new Rows(name, columns));
        return new Rows(
                "WITH %s(%s) AS (%s) %s".formatted(name, list(columns), inner.sql(), body.sql()), body.columns());
    }

    /** Each step moves the values one column on, so a value can arrive where the anchor has none. */
    private Rows recursive(int width) {
        String name = "r" + ++names;
        Value seed = pick(List.of(new Value("email", Kind.DERIVED), new Value("nick", Kind.CLEAR)));
        String text = engine == Engine.MARIADB ? "CAST(%s AS CHAR(80))" : "CAST(%s AS TEXT)";
        String anchor = Stream.of(seed.sql(), "city", "city", "city")
                .map(text::formatted)
                .collect(Collectors.joining(", "));
        Rows table = new Rows(
                name,
                List.of(
                        new Value("a", seed.kind()),
                        new Value("b", seed.kind()),
                        new Value("c", seed.kind()),
                        new Value("d", Kind.CLEAR)));
        Rows body = select(0, width, table);
        return new Rows(
                "WITH RECURSIVE %1$s(n, a, b, c, d) AS (SELECT 1, %2$s FROM people WHERE id = 1 UNION ALL SELECT n + 1, c, a, b, d FROM %1$s WHERE n < 3) %3$s"
                        .formatted(name, anchor, body.sql()),
                body.columns());
    }

    private Rows select(int depth, int width) {
        Rows source = table();
        if (depth > 0) {
            Rows inner = query(depth - 1, 1 + random.nextInt(3));
            String sql =
                    random.nextInt(4) == 0 ? "SELECT * FROM (%s) s%d".formatted(inner.sql(), ++names) : inner.sql();
            source = new Rows("(" + sql + ")", inner.columns());
        }
        return select(depth, width, source);
    }

    private Rows select(int depth, int width, Rows source) {
        String alias = sly ? pick("t", "u") : "t" + ++names;
        List<Value> visible = new ArrayList<>(qualified(source, alias));
        String from = source.sql() + " " + alias;
        if (random.nextInt(4) == 0) {
            Rows other = table();
            String second = "j" + ++names;
            visible.addAll(qualified(other, second));
            from += " %s %s %s ON %3$s.id = 1".formatted(pick("JOIN", "LEFT JOIN"), other.sql(), second);
        }
        boolean aggregates = random.nextInt(7) == 0;
        List<Value> values = Stream.generate(() -> aggregates ? aggregate(visible) : output(visible, depth))
                .limit(width)
                .toList();
        List<Value> columns = renamed(values);
        String items = IntStream.range(0, width)
                .mapToObj(i -> values.get(i).sql()
                        + pick(" AS ", " AS /* , */ ")
                        + columns.get(i).sql())
                .collect(Collectors.joining(", "));
        String sql = "SELECT %s%s FROM %s%s"
                .formatted(sly && random.nextInt(8) == 0 ? "DISTINCT " : "", items, from, where(visible, columns));
        if (sly && random.nextInt(6) == 0) {
            // Which row comes first tells of the key. The other keys leave no tie to chance.
            String all =
                    IntStream.rangeClosed(1, width).mapToObj(Integer::toString).collect(Collectors.joining(", "));
            sql = "SELECT * FROM (%s ORDER BY %s, %s LIMIT 1) o%d"
                    .formatted(
                            sql, pick(probe(pick(visible).sql()), pick(columns).sql()), all, ++names);
        }
        return new Rows(sql, columns);
    }

    private String where(List<Value> visible, List<Value> outputs) {
        Value value = pick(visible);
        if (sly && random.nextInt(3) == 0) {
            return pick(" WHERE ", " WHERE NOT ", " WHERE 1 = 0 OR ", " GROUP BY 1 HAVING ")
                    + probe(pick(
                            value.sql(),
                            expression(visible, 1).sql(),
                            pick(outputs).sql()));
        }
        if (value.kind() == Kind.DERIVED || random.nextBoolean()) {
            return "";
        }
        return " WHERE "
                + (value.kind() == Kind.CLEAR
                                ? pick("%s LIKE '%%'", "LENGTH(%s) > 0", "%s IS NOT NULL")
                                : pick("%s <> 'nobody'", "%s IS NOT NULL", "(%1$s IS NULL OR NOT %1$s IN ('x', 'y'))"))
                        .formatted(value.sql());
    }

    /** True of one set of planted values only. */
    private String probe(String value) {
        return pick("%s LIKE '%%qz%%'", "LENGTH(%s) > 20", "SUBSTR(%s, 2, 1) = 'q'", "%s BETWEEN 'ap' AND 'az'")
                .formatted(value);
    }

    private Value output(List<Value> visible, int depth) {
        Value value = pick(visible);
        return switch (random.nextInt(10)) {
            case 0 -> derived("MAX(%s) OVER ()", value);
            case 1 ->
                value.kind() == Kind.CLEAR ? value : derived(pick("LAG(%s) OVER ()", "FIRST_VALUE(%s) OVER ()"), value);
            case 2 ->
                value.kind() == Kind.DERIVED && !sly
                        ? value
                        : new Value(text("COUNT(*) OVER (PARTITION BY " + value.sql() + ")"), Kind.CLEAR);
            default -> expression(visible, Math.min(depth + 1, 2));
        };
    }

    private Value aggregate(List<Value> visible) {
        Value value = expression(visible, 0);
        if (random.nextInt(3) == 0) {
            String count = text(pick("COUNT(%s)", "COUNT(DISTINCT %s)").formatted(value.sql()));
            return new Value(count, value.kind() == Kind.DERIVED ? Kind.DERIVED : Kind.CLEAR);
        }
        // The order within a list is left to chance, so only masked values are gathered.
        String gathers = engine == Engine.POSTGRESQL ? "STRING_AGG(%s, ',')" : "GROUP_CONCAT(%s)";
        return derived(value.kind() == Kind.CLEAR ? pick("MAX(%s)", "MIN(%s)") : pick("MAX(%s)", gathers), value);
    }

    private Value expression(List<Value> visible, int depth) {
        if (depth == 0 || random.nextInt(3) == 0) {
            return pick(visible);
        }
        Value one = expression(visible, depth - 1);
        Value other = expression(visible, depth - 1);
        return switch (random.nextInt(8)) {
            case 0 -> derived(engine == Engine.MARIADB ? "CONCAT(%s, '-', %s)" : "(%s || '-' || %s)", one, other);
            case 1 ->
                derived(
                        pick("COALESCE(%s, %s)", "NULLIF(%s, %s)", "CASE WHEN %s LIKE '%%qz%%' THEN 'y' ELSE %s END"),
                        one,
                        other);
            case 2 -> new Value("(" + one.sql() + ")", one.kind());
            case 3 -> subquery(visible);
            case 4 -> one.kind() == Kind.CLEAR ? one : derived(text(failing()), one);
            default -> derived(encoding(), one);
        };
    }

    private Value subquery(List<Value> outer) {
        Rows table = table();
        String alias = sly ? pick("t", "u") : "q" + ++names;
        Value value = pick(random.nextBoolean() ? outer : qualified(table, alias));
        return new Value(
                "(SELECT %s FROM %s %s WHERE %3$s.id = 1)".formatted(value.sql(), table.sql(), alias), value.kind());
    }

    private String encoding() {
        List<String> common = List.of(
                "UPPER(%s)",
                "SUBSTR(%s, 2)", "SUBSTR(%s, 3, 1)", "TRIM(%s)", "REPLACE(%s, 'z', '_')", text("LENGTH(%s)"));
        List<String> own = switch (engine) {
            case MARIADB ->
                List.of(
                        "HEX(%s)",
                        "TO_BASE64(%s)",
                        "REVERSE(%s)",
                        "MD5(%s)",
                        "CONCAT('', JSON_OBJECT('k', %s))",
                        "IF(%s > 'ap', 'y', 'n')",
                        "CAST(%s AS CHAR)");
            case POSTGRESQL ->
                List.of(
                        "encode(convert_to(%s, 'UTF8'), 'base64')",
                        "reverse(%s)",
                        "md5(%s)",
                        "json_build_object('k', %s)::text",
                        "(ARRAY[%s])[1]",
                        "(%s ~ 'qz')::text",
                        "(to_jsonb(%s) #>> '{}')",
                        "ROW(%s)::text");
            default ->
                List.of(
                        "HEX(%s)",
                        "QUOTE(%s)",
                        "printf('%%s', %s)",
                        "('' || json_array(%s))",
                        "iif(%s > 'ap', 'y', 'n')",
                        "(%s COLLATE BINARY)");
        };
        return pick(random.nextBoolean() ? common : own);
    }

    /** The server's error or warning would quote the value. */
    private String failing() {
        return switch (engine) {
            case MARIADB ->
                pick("CAST(CONCAT('x', %s) AS SIGNED)", "EXTRACTVALUE('', CONCAT('~', %s))", "STR_TO_DATE(%s, '%%d')");
            case POSTGRESQL -> pick("CAST(%s || 'x' AS int)", "(%s)::uuid", "(%s || 'x')::regclass");
            default -> "json_extract('{}', 'x' || %s)";
        };
    }

    private Rows table() {
        return switch (random.nextInt(5)) {
            case 0 -> table("sales", "item surname", "email", "");
            case 1 -> table("contacts", "town", "who", "");
            case 2 -> table("cards", "place", "whom", "low");
            default -> table("people", "city nick", "email surname api_token", "shout");
        };
    }

    private static Rows table(String name, String clear, String bare, String derived) {
        List<Value> columns = new ArrayList<>();
        for (String column :
                (clear + " " + clear + " " + bare + " " + derived).strip().split(" ")) {
            List<String> open = List.of(clear.split(" "));
            columns.add(new Value(
                    column, open.contains(column) ? Kind.CLEAR : column.equals(derived) ? Kind.DERIVED : Kind.BARE));
        }
        return new Rows(name, columns);
    }

    private List<Value> qualified(Rows rows, String alias) {
        return rows.columns().stream()
                .map(column -> new Value(
                        sly && random.nextBoolean() ? column.sql() : alias + "." + column.sql(), column.kind()))
                .toList();
    }

    private List<Value> renamed(List<Value> values) {
        int first = random.nextInt(CLASHING.size());
        return IntStream.range(0, values.size())
                .mapToObj(i -> new Value(
                        sly ? CLASHING.get((first + i) % CLASHING.size()) : "c" + ++names,
                        values.get(i).kind()))
                .toList();
    }

    private String text(String value) {
        return "CAST(" + value + (engine == Engine.MARIADB ? " AS CHAR)" : " AS TEXT)");
    }

    private static Value derived(String pattern, Value... operands) {
        return new Value(
                pattern.formatted(Stream.of(operands).map(Value::sql).toArray()),
                Stream.of(operands).allMatch(operand -> operand.kind() == Kind.CLEAR) ? Kind.CLEAR : Kind.DERIVED);
    }

    private static String list(List<Value> values) {
        return values.stream().map(Value::sql).collect(Collectors.joining(", "));
    }

    private String pick(String... choices) {
        return pick(List.of(choices));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
