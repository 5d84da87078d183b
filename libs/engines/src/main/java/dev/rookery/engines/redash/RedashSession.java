package dev.rookery.engines.redash;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.access.uri.RedashUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads from a data source by way of Redash. Each statement stands alone, and is never answered from its cache. */
public final class RedashSession implements SqlSession {
    private record Query(String query, int dataSourceId, int maxAge) {}

    private final RedashApi api;
    private final DataSource source;
    private RedashCatalog catalog;
    private volatile boolean open = true;

    private RedashSession(RedashApi api, DataSource source) {
        this.api = api;
        this.source = source;
        catalog = new RedashCatalog(api, source);
    }

    public static SqlSession open(Endpoint endpoint) {
        RedashApi api = new RedashApi(endpoint);
        try {
            int id = Integer.parseInt(
                    endpoint.uri().option(RedashUri.DATA_SOURCE).orElseThrow());
            return new RedashSession(api, DataSource.find(id, api.get("/data_sources")));
        } catch (RookeryException | IllegalArgumentException e) {
            api.close();
            if (!(e instanceof RookeryException known) || e.getCause() != null) {
                throw StatementFailure.cannotConnect(endpoint.uri(), StatementFailure.rootMessage(e), e);
            }
            Failure failure = known.failure();
            throw new RookeryException(
                    ErrorCode.CONNECTION_FAILED,
                    "Cannot connect to %s: %s".formatted(endpoint.uri(), failure.problem()),
                    // Redash answers a wrong key with 404.
                    failure.serverError() == null
                            ? failure.advice()
                            : "Check the address, and that the API key is a user's and not a query's.",
                    e);
        }
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.REDASH;
    }

    @Override
    public Syntax syntax() {
        return source.syntax();
    }

    /** Redash's name for the kind of server. */
    public String sourceType() {
        return source.type();
    }

    /** False if {@link #syntax} is only the nearest. */
    public boolean knowsDialect() {
        return source.dialect().isPresent();
    }

    @Override
    public void startCall(Duration timeout) {
        api.startCall(timeout);
        catalog = new RedashCatalog(api, source);
    }

    @Override
    public Product product() {
        return new Product(
                "Redash (" + source.type() + ")",
                api.get("/session").at("/client_config/version").asString(""));
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        if (!statement.parameters().isEmpty()) {
            throw StatementFailure.unsupported("Redash takes no params.", "Write the values into the statement.");
        }
        String text = statement.text();
        source.requireRead(text);
        int wanted = results.rowsWanted();
        QueryReply reply =
                api.post("/query_results", new Query(text, source.id(), 0), json -> new QueryReply(json, wanted));
        if (reply.job().isPresent()) {
            JsonNode id = api.await(reply.job().get()).path("query_result_id");
            if (!id.isIntegralNumber()) {
                throw RedashApi.notRedash();
            }
            reply = api.get("/query_results/" + id.asString(), json -> new QueryReply(json, wanted));
        }
        reply.sendTo(results);
        return new Outcome(0, 0, List.of(), reply.truncated() ? "Redash itself has cut this result short." : null);
    }

    @Override
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        Dialect dialect = source.dialect().orElse(Dialect.SQLSERVER);
        if (dialect == Dialect.SQLSERVER || (analyze && dialect != Dialect.POSTGRESQL && dialect != Dialect.MYSQL)) {
            throw StatementFailure.unsupported(
                    "Rookery cannot get this plan from a %s data source through Redash.".formatted(source.type()),
                    "Connect to the database itself.");
        }
        String words = analyze ? "EXPLAIN ANALYZE " : dialect == Dialect.SQLITE ? "EXPLAIN QUERY PLAN " : "EXPLAIN ";
        return execute(statement.prefixed(words, syntax()), results);
    }

    @Override
    public void useSchema(String schema) {
        throw StatementFailure.unsupported(
                "Redash has no session in which to choose a schema.", "Leave schema_name out, and write schema.table.");
    }

    @Override
    public String quote(String name) {
        return source.quote(name);
    }

    @Override
    public String sample(String schema, String table, int rows) {
        return source.sample(schema.isEmpty() ? table : schema + "." + table, rows);
    }

    @Override
    public void interrupt() {
        api.interrupt();
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        api.close();
    }
}
