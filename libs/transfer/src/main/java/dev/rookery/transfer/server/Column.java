package dev.rookery.transfer.server;

import dev.rookery.transfer.sql.Names;

/**
 * @param dataType such as {@code varchar}
 * @param columnType such as {@code varchar(20)}
 * @param charset empty if it is not text
 * @param generation the expression of a generated column; else empty
 * @param twinMembers it is an ENUM or SET with two members that its collation takes for equal
 */
public record Column(
        String name,
        String dataType,
        String columnType,
        String charset,
        boolean nullable,
        String generation,
        boolean autoIncrement,
        boolean twinMembers) {
    public enum Family {
        INTEGER,
        DECIMAL,
        FLOATING,
        TEMPORAL,
        TEXT,
        CHOICE,
        JSON,
        ADDRESS,
        BYTES,
        PACKED,
        UNKNOWN
    }

    public Family family() {
        return switch (dataType) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> Family.INTEGER;
            case "decimal" -> Family.DECIMAL;
            case "float", "double" -> Family.FLOATING;
            case "date", "time", "datetime", "timestamp", "year" -> Family.TEMPORAL;
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> Family.TEXT;
            case "enum", "set" -> Family.CHOICE;
            case "json", "xmltype" -> Family.JSON;
            case "uuid", "inet4", "inet6" -> Family.ADDRESS;
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> Family.BYTES;
            case "bit",
                    "vector",
                    "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection",
                    "geomcollection" -> Family.PACKED;
            default -> Family.UNKNOWN;
        };
    }

    /** A FLOAT or DOUBLE whose text has no fixed number of digits. */
    public boolean isPlainFloating() {
        return family() == Family.FLOATING && !columnType.contains("(") && !columnType.contains("zerofill");
    }

    public boolean generated() {
        return !generation.isEmpty();
    }

    public String quoted() {
        return Names.quote(name);
    }

    /** One of its values as SQL, for a type whose text is exact. */
    public String literal(Row row, int index) {
        return switch (family()) {
            case INTEGER, DECIMAL -> row.text(index);
            case TEXT -> "_" + charset + " " + Names.hex(row.bytes(index));
            case BYTES -> Names.hex(row.bytes(index));
            case TEMPORAL, ADDRESS -> Names.literal(row.text(index));
            case FLOATING, CHOICE, JSON, PACKED, UNKNOWN -> throw new IllegalArgumentException(dataType);
        };
    }
}
