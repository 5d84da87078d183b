package dev.rookery.access.uri;

/** A family of databases that one engine serves. */
public enum DatabaseKind {
    MARIADB,
    POSTGRESQL,
    SQLITE,
    SQLSERVER,
    CLICKHOUSE,
    MONGODB,
    REDIS,
    SEARCH;

    /** The others have no tool that writes. */
    public boolean speaksSql() {
        return this != MONGODB && this != REDIS && this != SEARCH;
    }
}
