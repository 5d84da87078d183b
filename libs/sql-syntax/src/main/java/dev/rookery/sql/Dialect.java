package dev.rookery.sql;

/** A family of servers that read SQL text in the same way. */
public enum Dialect {
    MARIADB,
    MYSQL,
    SQLITE,
    POSTGRESQL,
    SQLSERVER,
    CLICKHOUSE;

    public boolean isMySqlFamily() {
        return this == MARIADB || this == MYSQL;
    }
}
