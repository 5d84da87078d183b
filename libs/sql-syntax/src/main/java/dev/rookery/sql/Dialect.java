package dev.rookery.sql;

/** A family of servers that read SQL text in the same way. */
public enum Dialect {
    MARIADB,
    MYSQL,
    SQLITE
}
