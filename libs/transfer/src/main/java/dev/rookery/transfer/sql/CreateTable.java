package dev.rookery.transfer.sql;

import dev.rookery.sql.lex.TokenType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;

/** A CREATE TABLE as SHOW CREATE TABLE prints it, cut into its columns, keys and constraints. */
public final class CreateTable {
    public enum Role {
        COLUMN,
        PRIMARY_KEY,
        UNIQUE_KEY,
        KEY,
        FULLTEXT_KEY,
        FOREIGN_KEY,
        OTHER
    }

    public record Element(Role role, Tokens tokens) {
        public boolean isKey() {
            return role == Role.PRIMARY_KEY || isSecondaryKey();
        }

        public boolean isSecondaryKey() {
            return role == Role.UNIQUE_KEY || role == Role.KEY || role == Role.FULLTEXT_KEY;
        }

        public String name() {
            return tokens.name(
                    role == Role.COLUMN
                            ? 0
                            : role == Role.KEY && tokens.is(0, "KEY") ? 1 : role == Role.FOREIGN_KEY ? 1 : 2);
        }

        /** Of a key, in lower case. */
        public List<String> columns() {
            return namesFrom(0);
        }

        /** Of a foreign key: the table's name, less its schema. */
        public String referencedTable() {
            return tokens.name(tokens.find(tokens.find(0, "REFERENCES"), TokenType.OPEN) - 1);
        }

        public List<String> referencedColumns() {
            return namesFrom(tokens.find(0, "REFERENCES"));
        }

        private List<String> namesFrom(int index) {
            return tokens.group(tokens.find(index, TokenType.OPEN)).stream()
                    .map(item -> item.name(0).toLowerCase(Locale.ROOT))
                    .toList();
        }
    }

    private final Tokens tokens;
    private final int open;
    private final int close;
    private final List<Element> elements;

    public CreateTable(Tokens tokens) {
        this.tokens = tokens;
        open = tokens.find(0, TokenType.OPEN);
        close = open < 0 ? -1 : tokens.after(open) - 1;
        elements = open < 0
                ? List.of()
                : tokens.group(open).stream()
                        .map(item -> new Element(roleOf(item), item))
                        .toList();
    }

    public static boolean matches(Tokens statement) {
        return statement.is(0, "CREATE", "TABLE");
    }

    public Tokens tokens() {
        return tokens;
    }

    public List<Element> elements() {
        return elements;
    }

    public List<Element> elements(Role role) {
        return elements.stream().filter(element -> element.role() == role).toList();
    }

    /** Equal for two tables whose columns are written alike. */
    public List<ByteBuffer> columnsText() {
        return elements(Role.COLUMN).stream()
                .map(column -> ByteBuffer.wrap(column.tokens().bytes()))
                .toList();
    }

    public boolean isInnoDb() {
        return tokens.name(tokens.find(close + 1, "ENGINE") + 2).equalsIgnoreCase("InnoDB");
    }

    public boolean isVersioned() {
        return tokens.find(close + 1, "WITH", "SYSTEM", "VERSIONING") >= 0;
    }

    /** The next value of the counter, or 0 if the definition states none. */
    public BigInteger autoIncrement() {
        int option = tokens.find(close + 1, "AUTO_INCREMENT");
        return option < 0 ? BigInteger.ZERO : new BigInteger(tokens.name(option + 2));
    }

    /** Without the counter, which moves with the rows. */
    public Tokens withoutAutoIncrement() {
        int option = tokens.find(close + 1, "AUTO_INCREMENT");
        return option < 0 ? tokens : tokens.replace(option - 1, option + 3, tokens.name(option - 1));
    }

    public CreateTable withElements(List<Tokens> items) {
        return new CreateTable(tokens.withItems(open, close, items));
    }

    public CreateTable without(List<Element> removed) {
        return withElements(elements.stream()
                .filter(element -> !removed.contains(element))
                .map(Element::tokens)
                .toList());
    }

    public CreateTable withInvisiblePrimaryKey() {
        return new CreateTable(tokens.insertAfter(
                open, "`my_row_id` BIGINT UNSIGNED NOT NULL AUTO_INCREMENT INVISIBLE, PRIMARY KEY (`my_row_id`),"));
    }

    private static Role roleOf(Tokens item) {
        if (item.type(0) == TokenType.QUOTED_NAME) {
            return Role.COLUMN;
        }
        return switch (item.name(0).toUpperCase(Locale.ROOT)) {
            case "PRIMARY" -> Role.PRIMARY_KEY;
            case "UNIQUE" -> Role.UNIQUE_KEY;
            case "KEY", "SPATIAL" -> Role.KEY;
            case "FULLTEXT" -> Role.FULLTEXT_KEY;
            case "CONSTRAINT" -> item.is(2, "FOREIGN", "KEY") ? Role.FOREIGN_KEY : Role.OTHER;
            default -> Role.OTHER;
        };
    }
}
