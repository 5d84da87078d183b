package dev.rookery.masking;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.Engines;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.mongo.MongoSession;
import dev.rookery.engines.redis.KeySession;
import dev.rookery.engines.search.IndexSession;
import dev.rookery.masking.sql.MaskedSqlSession;
import dev.rookery.masking.store.MaskedDocuments;
import dev.rookery.masking.store.MaskedIndices;
import dev.rookery.masking.store.MaskedKeys;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.SystemValues;
import dev.rookery.masking.value.Taint;
import java.util.List;
import java.util.Optional;

/** The way to a session for whoever shows values to a caller. */
public final class Masking {
    private Masking() {}

    /** Logs in. If the endpoint has mask rules, nothing that the session returns or throws holds a protected value. */
    public static DatabaseSession open(Endpoint endpoint) {
        MaskRules rules = endpoint.mask();
        DatabaseSession session = Engines.open(endpoint.withMask(MaskRules.NONE));
        if (rules.isEmpty()) {
            return session;
        }
        return switch (session) {
            case SqlSession sql -> new MaskedSqlSession(sql, rules, !endpoint.readOnly());
            case MongoSession mongo -> new MaskedDocuments(mongo, rules);
            case KeySession redis -> new MaskedKeys(redis, rules);
            case IndexSession search -> new MaskedIndices(search, rules);
            default -> {
                session.close();
                throw Refusals.of("this engine cannot be masked", "Use an account that cannot read those columns.");
            }
        };
    }

    /**
     * What a query would give.
     *
     * @param touched the first protected thing that it reads, if any; its errors must then be withheld
     */
    public record Reading(List<Taint> columns, Optional<Taint> touched) {}

    /** For work that runs a query on a connection of its own. It runs nothing, and refuses what a session would. */
    public static Reading follow(Endpoint masked, String query) {
        try (DatabaseSession session = open(masked.forReading())) {
            return ((MaskedSqlSession) session).follow(query);
        }
    }

    /**
     * For work that passes values on as they are: refuses a query that reads anything protected.
     *
     * @param schemas each that may be the default when the query runs; empty text, first, for the connection's own
     */
    public static void requireClear(Endpoint endpoint, List<String> schemas, String query) {
        if (endpoint.mask().isEmpty()) {
            return;
        }
        try (MaskedSqlSession session = (MaskedSqlSession) open(endpoint.forReading())) {
            for (String schema : schemas) {
                if (!schema.isEmpty()) {
                    session.useSchema(schema);
                }
                session.follow(query).touched().ifPresent(taint -> {
                    throw Refusals.copy(taint);
                });
            }
        }
    }

    /** Whether a table's column is protected by a rule, or is one in which the server keeps samples of data. */
    public static boolean protects(MaskRules rules, String schema, String table, String column) {
        return !rules.isEmpty()
                && SystemValues.taint(rules, schema, table, column).isProtected();
    }
}
