package dev.rookery.engines.clickhouse;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Backstop;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.Placeholders;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A session on ClickHouse's HTTP interface. */
public final class ClickHouseSession implements SqlSession {
    private static final Logger LOG = Logger.getLogger(ClickHouseSession.class.getName());
    private static final Syntax SYNTAX = Syntax.of(Dialect.CLICKHOUSE);
    private static final int LONGEST_SESSION_SECONDS = 3_600;
    private static final Duration STOP_WAIT = Duration.ofSeconds(5);

    /** The account's own {@code readonly} setting, which decides what else it may set. */
    private enum Rights {
        ALL,
        NO_SETTINGS,
        READ_AND_SETTINGS
    }

    private final Endpoint endpoint;
    private final ClickHouseHttp http;
    private final String sessionId = UUID.randomUUID().toString();
    private Rights rights = Rights.NO_SETTINGS;
    private boolean sessionStarted;
    private String database;
    private @Nullable String role;
    private Duration timeout;
    private volatile @Nullable String runningQuery;

    private ClickHouseSession(Endpoint endpoint) {
        this.endpoint = endpoint;
        ConnectionUri uri = endpoint.uri();
        database = uri.schema().isEmpty() ? "default" : uri.schema();
        timeout = uri.connectTimeout();
        http = new ClickHouseHttp(endpoint);
    }

    public static SqlSession open(Endpoint endpoint) {
        ClickHouseSession session = new ClickHouseSession(endpoint);
        try {
            String level = String.join(
                    "",
                    TextRow.texts(TextRow.query(session, "SELECT toUInt8(getSetting('readonly')) AS level"), "level"));
            if (!level.matches("[012]")) {
                throw StatementFailure.unsupported("The server does not answer as ClickHouse does.", "Check the URI.");
            }
            session.rights = Rights.values()[Integer.parseInt(level)];
            if (!endpoint.readOnly()) {
                // A request's database holds for that request alone.
                TextRow.query(session, "USE " + session.quote(session.database));
            }
            return session;
        } catch (RookeryException e) {
            session.close();
            throw StatementFailure.cannotConnect(endpoint.uri(), StatementFailure.rootMessage(e), e);
        }
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.CLICKHOUSE;
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public void startCall(Duration callTimeout) {
        timeout = callTimeout;
    }

    @Override
    public void useSchema(String schema) {
        database = schema;
    }

    @Override
    public void useRole(String name) {
        role = name;
        TextRow.query(this, "SELECT 1");
    }

    @Override
    public String quote(String name) {
        return quoted(name, '`');
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        String sql = withValues(statement);
        String id = UUID.randomUUID().toString();
        Map<String, String> options = options(statement.shape(), results.rowsWanted());
        options.put("query_id", id);
        runningQuery = id;
        try {
            long written = http.send(sql, options, Backstop.after(timeout.plus(STOP_WAIT)), results);
            sessionStarted = !endpoint.readOnly();
            return new Outcome(written, 0, List.of(), null);
        } catch (RookeryException e) {
            throw e;
        } catch (IOException | RuntimeException e) {
            close();
            throw StatementFailure.lostLink(endpoint.uri(), StatementFailure.rootMessage(e), !endpoint.readOnly(), e);
        } finally {
            runningQuery = null;
        }
    }

    @Override
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        if (analyze) {
            throw StatementFailure.unsupported("ClickHouse's plans have no measurements.", "Leave analyze out.");
        }
        return execute(statement.prefixed("EXPLAIN indexes = 1 ", SYNTAX), results);
    }

    @Override
    public Product product() {
        return new Product(
                "clickhouse",
                TextRow.query(this, "SELECT version() AS v").getFirst().text("v"));
    }

    @Override
    public Catalog catalog() {
        return new ClickHouseCatalog(this);
    }

    @Override
    public void interrupt() {
        String query = runningQuery;
        if (query == null) {
            return;
        }
        try {
            http.send(
                    "KILL QUERY WHERE query_id = '" + query + "' ASYNC", Map.of(), STOP_WAIT, new TextRow.Collector(0));
        } catch (IOException | RuntimeException e) {
            LOG.warning("A statement on %s could not be stopped: %s"
                    .formatted(endpoint.uri(), e.getClass().getSimpleName()));
        }
    }

    @Override
    public boolean isOpen() {
        return http.isOpen();
    }

    @Override
    public void close() {
        http.close();
    }

    private Map<String, String> options(StatementShape shape, int rowsWanted) {
        Map<String, String> options = new LinkedHashMap<>();
        // In a session that has begun, USE decides.
        if (!sessionStarted) {
            options.put("database", database);
        }
        if (role != null) {
            options.put("role", role);
        }
        if (!endpoint.readOnly()) {
            options.put("session_id", sessionId);
            options.put("session_timeout", Integer.toString(LONGEST_SESSION_SECONDS));
            options.put("session_check", sessionStarted ? "1" : "0");
        }
        if (rights != Rights.NO_SETTINGS && (endpoint.readOnly() || shape.isPlainQuery())) {
            options.put(
                    "max_execution_time", Long.toString(Backstop.after(timeout).toSeconds()));
            options.put("cancel_http_readonly_queries_on_client_close", "1");
            if (rowsWanted > 0) {
                options.put("max_result_rows", Integer.toString(rowsWanted));
                options.put("result_overflow_mode", "break");
            }
        }
        if (endpoint.readOnly() && rights == Rights.ALL) {
            options.put("readonly", "2");
        }
        return options;
    }

    /** ClickHouse's own parameters need a declared type, so each value goes in as a literal. */
    private static String withValues(SqlStatement statement) {
        Placeholders.requireCount(statement);
        Iterator<Parameter> values = statement.parameters().iterator();
        return !values.hasNext()
                ? statement.text()
                : Placeholders.replace(statement, SYNTAX, placeholder -> " " + literal(values.next()) + " ");
    }

    private static String literal(Parameter parameter) {
        return switch (parameter) {
            case Parameter.Null none -> "NULL";
            case Parameter.Truth(boolean value) -> Boolean.toString(value);
            case Parameter.Whole(long value) -> Long.toString(value);
            // A number that a double would round must be read from text.
            case Parameter.Decimal(BigDecimal value) ->
                BigDecimal.valueOf(value.doubleValue()).compareTo(value) == 0 && value.scale() != 0
                        ? value.toString()
                        : "toDecimal256('%s', %d)".formatted(value.toPlainString(), Math.max(0, value.scale()));
            case Parameter.Text(String value) -> quoted(value, '\'');
        };
    }

    private static String quoted(String text, char quote) {
        return quote
                + text.replace("\\", "\\\\")
                        .replace("" + quote, "" + quote + quote)
                        .replace("\0", "\\0")
                + quote;
    }
}
