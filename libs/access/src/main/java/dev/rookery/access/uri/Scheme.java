package dev.rookery.access.uri;

import static dev.rookery.access.uri.DatabaseKind.SEARCH;

import java.util.Optional;
import java.util.stream.Stream;

/** The start of a connection URI. */
public enum Scheme {
    MARIADB(DatabaseKind.MARIADB, "mariadb", "mysql", 3306),
    POSTGRESQL(DatabaseKind.POSTGRESQL, "postgresql", "postgres", 5432),
    SQLITE(DatabaseKind.SQLITE, "sqlite", "", 0),
    SQLSERVER(DatabaseKind.SQLSERVER, "sqlserver", "mssql", 1433),
    CLICKHOUSE(DatabaseKind.CLICKHOUSE, "clickhouse", "", 8123),
    CLICKHOUSE_TLS(DatabaseKind.CLICKHOUSE, "clickhouse+https", "", 8443),
    MONGODB(DatabaseKind.MONGODB, "mongodb", "", 27_017),
    MONGODB_SRV(DatabaseKind.MONGODB, "mongodb+srv", "", 0),
    REDIS(DatabaseKind.REDIS, "redis", "", 6379),
    REDIS_TLS(DatabaseKind.REDIS, "rediss", "", 6379),
    ELASTICSEARCH(SEARCH, "elasticsearch", "", 9200),
    ELASTICSEARCH_TLS(SEARCH, "elasticsearch+https", "", 9200),
    OPENSEARCH(SEARCH, "opensearch", "", 9200),
    OPENSEARCH_TLS(SEARCH, "opensearch+https", "", 9200),
    REDASH(DatabaseKind.REDASH, "redash", "redash+http", 80),
    REDASH_TLS(DatabaseKind.REDASH, "redash+https", "", 443);

    private final DatabaseKind kind;
    private final String text;
    private final String otherSpelling;
    private final int defaultPort;

    Scheme(DatabaseKind kind, String text, String otherSpelling, int defaultPort) {
        this.kind = kind;
        this.text = text;
        this.otherSpelling = otherSpelling;
        this.defaultPort = defaultPort;
    }

    static Optional<Scheme> spelt(String typed) {
        return Stream.of(values())
                .filter(scheme -> scheme.text.equals(typed) || scheme.otherSpelling.equals(typed))
                .findFirst();
    }

    public DatabaseKind kind() {
        return kind;
    }

    /** The engine's name, as callers see it. */
    public String engine() {
        return this == REDIS_TLS ? REDIS.text : text.split("\\+", 2)[0];
    }

    /** Whether the scheme itself demands TLS. */
    public boolean tls() {
        return name().endsWith("_TLS");
    }

    public int defaultPort() {
        return defaultPort;
    }

    @Override
    public String toString() {
        return text;
    }
}
