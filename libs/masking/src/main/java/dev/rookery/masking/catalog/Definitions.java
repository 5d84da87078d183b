package dev.rookery.masking.catalog;

import dev.rookery.engines.Probe;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.redash.RedashSession;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A session's catalogue, asked as the server would resolve a name in that session at this moment. */
public interface Definitions {
    enum Behaviour {
        /** Its value depends on its arguments, and on no table. */
        PLAIN,
        /** The same, but it can give several rows. */
        ROWS,
        /** A stored function, or any other that may read or write what the statement does not name. */
        UNSEEN
    }

    /** {@code name} has its qualifiers first. */
    Stamped<Optional<Definition>> relation(List<String> name);

    /** {@code name} keeps its qualifier, and in MariaDB its quotes. */
    Stamped<Behaviour> function(String name, boolean asTable);

    /** They pass only if all these stamps, of which there is at least one, still hold. */
    default List<Probe> probes(Set<Stamp> stamps) {
        throw new IllegalStateException("This catalogue gives no stamps");
    }

    /** Waits as a statement on these relations would: for DDL of other sessions that holds them, or is queued for them. */
    default void awaitDdl(Set<Stamp> stamps, boolean writes) {}

    /** Whether a function of this name can be given a whole row, and tells more of it than that it is there. */
    default boolean takesRow(String function) {
        return false;
    }

    /** Whether it has triggers that its traits do not tell of. Also true where it cannot be told. */
    default Stamped<Boolean> hasUnlistedTriggers(Definition table) {
        return Stamped.lasting(false);
    }

    /** Whether DDL that starts with this word can run a trigger. Also true where it cannot be told. */
    default boolean hasTriggersOn(String verb) {
        return false;
    }

    /** False where the dialect and its settings are only a guess. */
    default boolean knowsServer() {
        return true;
    }

    /** The session's default schema may have changed, and its stamps are no longer used. */
    default void forget() {}

    static Definitions of(SqlSession session) {
        return session instanceof RedashSession redash ? new RedashDefinitions(redash) : ofDialect(session);
    }

    static Definitions ofDialect(SqlSession session) {
        return switch (session.syntax().dialect()) {
            case MARIADB, MYSQL -> new MariaDbDefinitions(session);
            case POSTGRESQL -> new PostgresDefinitions(session);
            case SQLITE -> new SqliteDefinitions(session);
            case SQLSERVER -> new SqlServerDefinitions(session);
            case CLICKHOUSE -> new ClickHouseDefinitions(session);
        };
    }
}
