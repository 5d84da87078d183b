package dev.rookery.sql.outline;

import java.util.Random;

/** Seeded CREATE, ALTER, RENAME and DROP statements over a few names, so that they meet. The server refuses many. */
final class RandomDdl {
    private final Random random;

    RandomDdl(long seed) {
        random = new Random(seed);
    }

    String next() {
        return switch (random.nextInt(30)) {
            case 0, 1, 2 ->
                "CREATE " + pick("TABLE ", "TABLE IF NOT EXISTS ", "OR REPLACE TABLE ") + table() + " (" + column("a")
                        + ", " + column("b") + ", " + column("c") + pick("", ", " + key()) + ")"
                        + pick("", " COMMENT 'first'");
            case 3 -> "CREATE TABLE " + table() + " LIKE " + table();
            case 4 -> pick("DROP TABLE " + table(), "RENAME TABLE " + table() + " TO " + table());
            case 5 ->
                "CREATE " + pick("", "UNIQUE ", "OR REPLACE ") + "INDEX " + pick("i", "j") + " ON " + table()
                        + keyParts();
            case 6 -> "DROP INDEX " + indexName() + " ON " + table();
            case 7 -> "CREATE TRIGGER " + pick("g", "h") + " BEFORE INSERT ON " + table() + " FOR EACH ROW SET @a = 1";
            default -> "ALTER TABLE " + table() + " " + change() + pick("", ", " + change());
        };
    }

    private String change() {
        String placement = pick("", "", " FIRST", " AFTER " + name());
        return pick(
                "ADD " + pick("", "IF NOT EXISTS ") + column(name()) + placement,
                "ADD (" + column(name()) + ")",
                "ADD " + key(),
                "ADD " + key(),
                "DROP " + pick("", "COLUMN IF EXISTS ") + name(),
                "MODIFY " + column(name()) + placement,
                "CHANGE " + name() + " " + column(name()) + placement,
                "RENAME COLUMN " + name() + " TO " + name(),
                "ALTER " + name() + pick(" SET DEFAULT 7", " DROP DEFAULT"),
                "DROP PRIMARY KEY",
                "DROP KEY " + indexName(),
                "RENAME INDEX " + indexName() + " TO " + pick("i", "j"),
                "DROP FOREIGN KEY " + pick("f", table() + "_ibfk_1"),
                "DROP CONSTRAINT " + pick("k", "CONSTRAINT_1"),
                pick("COMMENT 'second'", "RENAME TO " + table()));
    }

    private String column(String name) {
        return name
                + pick(" int", " int", " bigint", " varchar(20)")
                + pick("", " NULL", " NOT NULL")
                + pick("", " DEFAULT 1")
                + pick("", "", "", "", "", " UNIQUE", " PRIMARY KEY")
                + pick("", " COMMENT 'note'");
    }

    private String key() {
        return pick(
                "PRIMARY KEY" + keyParts(),
                pick("KEY ", "UNIQUE ") + pick("", "i", "j") + keyParts(),
                pick("", "CONSTRAINT k ") + "CHECK (" + name() + " > 0)",
                pick("", "CONSTRAINT f ") + "FOREIGN KEY (" + name() + ") REFERENCES " + table() + " (" + name() + ")"
                        + pick("", " ON DELETE CASCADE"));
    }

    private String keyParts() {
        return " (" + name() + pick("", "", " DESC") + pick("", ", " + name()) + ")";
    }

    private String indexName() {
        return pick("i", "j", "a", "b", "a_2");
    }

    private String table() {
        return pick("t", "t", "u", "v");
    }

    private String name() {
        return pick("a", "b", "c", "d", "E");
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
