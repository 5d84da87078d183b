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
    SEARCH,
    REDASH;

    /** Whether a profile of this kind can be anything but read-only. */
    public boolean takesWrites() {
        return speaksSql() && this != REDASH;
    }

    public boolean speaksSql() {
        return this != MONGODB && this != REDIS && this != SEARCH;
    }
}
