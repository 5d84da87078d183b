package dev.rookery.gateway.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a call asked of its connection, with no value in it. Only the arguments that are named here are ever logged. */
record Subject(
        @Nullable String schema,
        @Nullable String object,
        @Nullable String file,
        @Nullable String statement) {
    private static final String[] SCHEMAS = {"schema_name", "schema", "schemas", "database"};
    private static final String[] OBJECTS = {"object_name", "collection", "index", "table", "tables"};
    private static final String[] FILES = {"file_path"};

    /** For a call that came to a connection. */
    static Subject of(FinishedCall call) {
        Map<?, ?> arguments = call.request().arguments();
        DatabaseKind kind = call.trace().profiles().getFirst().uri().kind();
        String object = first(arguments, OBJECTS);
        String statement = switch (kind) {
            case MARIADB -> sql(call, Dialect.MARIADB);
            case POSTGRESQL -> sql(call, Dialect.POSTGRESQL);
            case SQLITE -> sql(call, Dialect.SQLITE);
            case SQLSERVER -> sql(call, Dialect.SQLSERVER);
            case CLICKHOUSE -> sql(call, Dialect.CLICKHOUSE);
            case REDASH -> sql(call, Dialect.MYSQL);
            case MONGODB, SEARCH -> StoreRequests.ofDocuments(arguments);
            case REDIS -> StoreRequests.ofCommand(arguments, call.failure() != null);
        };
        return new Subject(
                first(arguments, SCHEMAS),
                object != null && kind == DatabaseKind.REDIS ? StoreRequests.ofKey(object) : object,
                first(arguments, FILES),
                statement);
    }

    private static @Nullable String sql(FinishedCall call, Dialect dialect) {
        String script = call.trace().script();
        if (script != null || !(call.request().arguments().get("sql") instanceof String sql)) {
            return script;
        }
        Syntax syntax = call.trace().syntax();
        return call.trace()
                .withoutLiterals(
                        sql.getBytes(UTF_8), syntax == null ? Syntax.of(dialect) : syntax, call.failure() != null);
    }

    private static @Nullable String first(Map<?, ?> arguments, String[] names) {
        for (String name : names) {
            Object value = arguments.get(name);
            if (value instanceof String one) {
                return one;
            }
            if (value instanceof List<?> several) {
                return several.stream()
                        .filter(String.class::isInstance)
                        .map(String::valueOf)
                        .collect(Collectors.joining(","));
            }
        }
        return null;
    }
}
