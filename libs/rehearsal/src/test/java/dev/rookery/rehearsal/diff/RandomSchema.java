package dev.rookery.rehearsal.diff;

import static java.util.stream.Collectors.joining;

import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * A schema drawn from a seed. Each trait is decided by a number that two schemas of one seed mostly share, so that they
 * are alike as two releases are, or in every third pair hardly at all. Any column's values fit each type that it can get.
 */
final class RandomSchema {
    private static final List<List<String>> TYPES = List.of(
            List.of("INT", "int(11)", "BIGINT", "SMALLINT UNSIGNED", "DECIMAL(9,2)", "DOUBLE"),
            List.of(
                    "VARCHAR(20)",
                    "VARCHAR(70)",
                    "CHAR(8)",
                    "VARCHAR(20) CHARACTER SET latin1",
                    "VARCHAR(30) COLLATE utf8mb4_bin",
                    "ENUM('v1','v2','v3')",
                    "ENUM('v3','x;y','v2','v1')"),
            List.of("DATE", "DATETIME", "DATETIME(3)"));
    private static final List<String> TABLES = List.of("t0", "t1", "odd `t", "t3");
    private static final List<String> COLUMNS = List.of("c0", "c1", "c2", "c 3", "c4", "select");

    private final long seed;
    private final int side;
    private final boolean mariaDb;
    private final StringBuilder sql = new StringBuilder();

    RandomSchema(long seed, int side, boolean mariaDb) {
        this.seed = seed;
        this.side = side;
        this.mariaDb = mariaDb;
    }

    List<String> tables() {
        return TABLES.stream().filter(table -> pick(table, 5) > 0).toList();
    }

    List<String> columns(String table) {
        return COLUMNS.stream().filter(column -> pick(table + column, 4) > 0).toList();
    }

    /** Selects a column's value in a form that no change of its type alters. */
    static String value(String column) {
        return List.of("CAST(%s AS SIGNED)", "CONVERT(%s USING utf8mb4)", "DATE(%s)")
                .get(COLUMNS.indexOf(column) % 3)
                .formatted(Names.quote(column));
    }

    String script() {
        sql.append("ALTER DATABASE CHARACTER SET ")
                .append(one("charset", "utf8mb4", "utf8mb4", "latin1"))
                .append(";\n");
        if (hasSequence()) {
            sql.append("CREATE SEQUENCE s ")
                    .append(one("sequence", "", "INCREMENT BY 5", "CACHE 10 CYCLE", "MAXVALUE 900000 COMMENT='c'"))
                    .append(";\n");
        }
        tables().forEach(this::table);
        tables().forEach(this::foreignKey);
        programs();
        return sql.toString();
    }

    private void table(String table) {
        List<String> items = new ArrayList<>();
        List<String> columns = new ArrayList<>(columns(table));
        Collections.shuffle(columns, new Random(pick(table + "order", 4)));
        items.add("id " + keyType() + " NOT NULL" + one(table + "auto", "", " AUTO_INCREMENT"));
        items.add("ref " + keyType());
        columns.forEach(column -> items.add(column(table, column)));
        String generated =
                one(table + "g", "", "(ref + 1) VIRTUAL", "(ref + 1) STORED", "(ref * 2) VIRTUAL", "(ref * 2) STORED");
        if (!generated.isEmpty()) {
            items.add("g BIGINT AS " + generated);
            items.add(one(table + "g key", "", hasKeys(table) || generated.endsWith("STORED") ? "KEY by_g (g)" : ""));
        }
        items.add(one(table + "body", "", "body TEXT", "body MEDIUMTEXT, FULLTEXT KEY words (body)", "body JSON")
                .replace(isPartitioned(table) ? ", FULLTEXT KEY words (body)" : "?", ""));
        items.add(
                hasKeys(table)
                        ? "PRIMARY KEY (id)"
                        : one(table + "primary", "PRIMARY KEY (id)", "UNIQUE KEY by_id (id)", "KEY by_id (id)"));
        items.add(one(table + "ref key", "", "", "KEY by_ref (ref)", "KEY by_ref (ref, id)"));
        for (int i = 0; i < 2 && !columns.isEmpty(); i++) {
            String first = Names.quote(columns.get(pick(table + "key on" + i, columns.size())));
            items.add(one(
                            table + "key" + i,
                            "",
                            "KEY k%d (%s)",
                            hasKeys(table) ? "KEY k%d (%s DESC, ref)" : "KEY k%d (%s, ref) COMMENT 'it''s'",
                            "UNIQUE KEY k%d (%s, id)")
                    .formatted(i, first));
        }
        items.add(one(
                        table + "check",
                        "",
                        "CONSTRAINT %s CHECK (ref > 0)",
                        "CONSTRAINT %s CHECK (ref < 99 AND 'a' <> 'b')")
                .formatted(checkName(table)));
        items.removeIf(String::isEmpty);
        String partitioning = !isPartitioned(table)
                ? ""
                : one(
                        table + "by",
                        "PARTITION BY HASH (id) PARTITIONS 2",
                        "PARTITION BY KEY (id) PARTITIONS 3",
                        "PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (2), PARTITION b VALUES LESS THAN (9))",
                        "PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (2), PARTITION b VALUES LESS THAN (9), PARTITION c VALUES LESS THAN MAXVALUE)");
        sql.append("CREATE TABLE %s (%s) %s %s;\n"
                .formatted(
                        Names.quote(table),
                        String.join(", ", items),
                        one(
                                table + "options",
                                "",
                                "",
                                "COMMENT 'a; b'",
                                "CHARSET latin1",
                                "ROW_FORMAT=COMPACT STATS_PERSISTENT=0",
                                "COLLATE utf8mb4_unicode_ci",
                                hasKeys(table) || isPartitioned(table) ? "" : "ENGINE=MyISAM"),
                        partitioning));
        for (int row = 1; row <= 3; row++) {
            int number = row;
            sql.append("INSERT INTO %s (id, ref%s) VALUES (%d, %d%s);\n"
                    .formatted(
                            Names.quote(table),
                            columns.stream()
                                    .map(column -> ", " + Names.quote(column))
                                    .collect(joining()),
                            row,
                            row,
                            columns.stream()
                                    .map(column -> ", " + literal(column, number))
                                    .collect(joining())));
        }
    }

    private String column(String table, String column) {
        List<String> types = TYPES.get(COLUMNS.indexOf(column) % 3);
        String key = table + column;
        return Names.quote(column) + " " + types.get(pick(key + "type", types.size()))
                + one(
                        key + "rest",
                        "",
                        " DEFAULT " + literal(column, 2),
                        " NOT NULL DEFAULT " + literal(column, 1),
                        " COMMENT 'né \\\\ ''x'''",
                        " INVISIBLE",
                        hasSequence() && column.equals("c0") ? " DEFAULT NEXTVAL(s)" : "");
    }

    private static String literal(String column, int row) {
        return List.of("%d", "'v%d'", "'2020-01-0%d'")
                .get(COLUMNS.indexOf(column) % 3)
                .formatted(row);
    }

    /** A table may refer to itself and be in a cycle, but not to one that the other side lacks and would create empty. */
    private void foreignKey(String table) {
        List<String> there = new RandomSchema(seed, 0, mariaDb).tables();
        List<String> parents = tables().stream()
                .filter(this::hasKeys)
                .filter(parent -> there.contains(parent) || !there.contains(table))
                .toList();
        if (hasKeys(table) && !parents.isEmpty() && pick(table + "fk", 4) > 0) {
            sql.append("ALTER TABLE %s ADD %s FOREIGN KEY (ref) REFERENCES %s (id) %s;\n"
                    .formatted(
                            Names.quote(table),
                            one(table + "fk name", "", "CONSTRAINT fk" + (TABLES.indexOf(table) + pick("fk shift", 2))),
                            Names.quote(parents.get(pick(table + "parent", parents.size()))),
                            one(
                                    table + "action",
                                    "",
                                    "ON DELETE RESTRICT",
                                    "ON DELETE NO ACTION",
                                    mariaDb ? "ON DELETE CASCADE" : "")));
        }
    }

    private void programs() {
        boolean function = pick("function", 3) > 0;
        sql.append("DELIMITER $$\nSET sql_mode = '")
                .append(one("mode", "STRICT_ALL_TABLES", "STRICT_ALL_TABLES", "ANSI_QUOTES"))
                .append("'$$\n");
        if (function) {
            sql.append("CREATE FUNCTION f(x INT) RETURNS INT DETERMINISTIC ")
                    .append(one("f", "RETURN x + 1", "BEGIN DECLARE y INT DEFAULT 2; RETURN x % y; END"))
                    .append("$$\n");
        }
        sql.append(one(
                "p",
                "",
                "CREATE PROCEDURE p() SELECT 'é;%%'$$\n",
                "CREATE PROCEDURE p(IN a INT) COMMENT 'c' BEGIN SELECT a; -- why\n END$$\n"));
        sql.append(one(
                "e",
                "",
                "CREATE EVENT e ON SCHEDULE EVERY 1 DAY DISABLE DO SET @a = 1$$\n",
                "CREATE EVENT e ON SCHEDULE EVERY 2 HOUR STARTS '2035-01-01 03:00:00' DO BEGIN SET @a = 1; END$$\n"));
        if (tables().isEmpty()) {
            return;
        }
        List<String> triggers = new ArrayList<>(List.of("tr0", "tr1", "tr2"));
        Collections.shuffle(triggers, new Random(pick("trigger order", 3)));
        for (String trigger : triggers) {
            sql.append(one(
                            trigger,
                            "",
                            "create trigger %s before insert on %s for each row SET @n = NEW.id$$\n",
                            "CREATE TRIGGER %s BEFORE INSERT ON %s FOR EACH ROW SET @n = NEW.id$$\n",
                            "CREATE TRIGGER %s AFTER UPDATE ON %s FOR EACH ROW BEGIN SET @n = OLD.ref; END$$\n")
                    .formatted(trigger, Names.quote(tables().get(pick(trigger + "on", 5) / 4 % tables().size()))));
        }
        List<String> views = new ArrayList<>(List.of("va", "vb", "vc"));
        Collections.shuffle(views, new Random(pick("view order", 4)));
        String source = Names.quote(tables().getLast());
        for (String view : views) {
            if (pick(view, 3) > 0) {
                sql.append("CREATE %s VIEW %s AS SELECT id, %s AS x FROM %s$$\n"
                        .formatted(
                                one(view + "head", "", "ALGORITHM=MERGE", "SQL SECURITY INVOKER"),
                                view,
                                one(view + "x", "'a;b'", function ? "f(id)" : "id * 2"),
                                source));
                source = view;
            }
        }
    }

    /** In MySQL the name is the schema's, and here it can move to another table. */
    private String checkName(String table) {
        return "ck" + (TABLES.indexOf(table) + pick("check shift", 2));
    }

    private String keyType() {
        return one("key type", "INT", "INT", "BIGINT UNSIGNED");
    }

    private boolean hasSequence() {
        return mariaDb && pick("has sequence", 2) > 0;
    }

    private boolean hasKeys(String table) {
        return pick(table + "role", 5) > 1;
    }

    private boolean isPartitioned(String table) {
        return pick(table + "role", 5) == 0;
    }

    private String one(String trait, String... choices) {
        return choices[pick(trait, choices.length)];
    }

    private int pick(String trait, int choices) {
        SplittableRandom random = new SplittableRandom(seed * 1_000_003L + trait.hashCode());
        boolean varies = random.nextInt(seed % 3 == 0 ? 1 : 4) == 0;
        int shared = random.nextInt(choices);
        int own = random.nextInt(choices);
        return side == 1 && varies ? own : shared;
    }
}
