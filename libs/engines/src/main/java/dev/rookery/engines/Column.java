package dev.rookery.engines;

import java.util.Set;

/** A column of a result set. */
public record Column(String label, Type type, Set<Flag> flags) {
    public enum Type {
        TINYINT,
        SMALLINT,
        MEDIUMINT,
        INT,
        BIGINT,
        DECIMAL,
        FLOAT,
        DOUBLE,
        STRING,
        BYTES,
        JSON,
        GEOMETRY,
        DATE,
        TIME,
        DATETIME,
        ENUM,
        SET,
        BIT,
        BOOLEAN,
        NULL;

        public boolean isNumeric() {
            return compareTo(DOUBLE) <= 0;
        }
    }

    public enum Flag {
        NOT_NULL,
        UNSIGNED,
        AUTO_INCREMENT,
        BLOB,
        BINARY,
        NUM,
        PRI_KEY,
        UNIQUE_KEY,
        MULTIPLE_KEY,
        ZEROFILL,
        /** Its values are shown in another form. */
        MASKED
    }
}
