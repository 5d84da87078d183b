package dev.rookery.engines.clickhouse;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.ServerException;
import com.clickhouse.client.api.enums.ProxyType;
import com.clickhouse.client.api.query.QueryResponse;
import com.clickhouse.client.api.query.QuerySettings;
import com.clickhouse.data.ClickHouseFormat;
import dev.rookery.access.PemFiles;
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
import dev.rookery.tunnel.Route;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A session on ClickHouse's HTTP interface. */
public final class ClickHouseSession implements SqlSession {
    private static final Logger LOG = Logger.getLogger(ClickHouseSession.class.getName());
    private static final Syntax SYNTAX = Syntax.of(Dialect.CLICKHOUSE);
    private static final Set<Integer> UNKNOWN_TABLE = Set.of(60, 81);
    private static final int UNKNOWN_COLUMN = 47;
    private static final int READ_ONLY = 164;
    private static final int SESSION_EXPIRED = 372;
    private static final int LONGEST_SESSION_SECONDS = 3_600;

    /** The account's own {@code readonly} setting, which decides what else it may set. */
    private enum Rights {
        ALL,
        NO_SETTINGS,
        READ_AND_SETTINGS
    }

    private final Endpoint endpoint;
    private final Route route;
    private final Client client;
    private final String sessionId = UUID.randomUUID().toString();
    private Rights rights = Rights.NO_SETTINGS;
    private boolean sessionStarted;
    private String database;
    private @Nullable String role;
    private Duration timeout;
    private volatile @Nullable String runningQuery;
    private volatile boolean open = true;

    private ClickHouseSession(Endpoint endpoint, Route route) {
        this.endpoint = endpoint;
        this.route = route;
        ConnectionUri uri = endpoint.uri();
        database = uri.schema().isEmpty() ? "default" : uri.schema();
        timeout = uri.connectTimeout();
        Client.Builder builder = new Client.Builder()
                .addEndpoint(route.origin(uri))
                .setUsername(uri.user().isEmpty() ? "default" : uri.user())
                .setPassword(endpoint.password().reveal())
                .setClientName("rookery")
                .setConnectTimeout(timeout.toMillis())
                .compressServerResponse(false)
                // A repeated request could run a statement twice.
                .setMaxRetries(0);
        route.proxy(uri).ifPresent(proxy -> builder.addProxy(ProxyType.HTTP, proxy.getHostString(), proxy.getPort()));
        client = (uri.scheme().tls()
                        ? builder.setSSLContext(PemFiles.clientContext(uri.option("ssl-ca"), Optional.empty()))
                        : builder)
                .build();
    }

    public static SqlSession open(Endpoint endpoint) {
        Route route = Route.forHttp(endpoint.uri());
        ClickHouseSession session = route.handTo(() -> new ClickHouseSession(endpoint, route));
        try {
            session.rights = Rights.values()[
                    TextRow.query(session, "SELECT toUInt8(getSetting('readonly')) AS level")
                            .getFirst()
                            .number("level")];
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
    @SuppressWarnings("try")
    public Outcome execute(SqlStatement statement, ResultSink results) {
        QuerySettings settings = settings(statement.shape(), results.rowsWanted());
        if (role != null) {
            settings.setDBRoles(List.of(role));
        }
        String sql = withValues(statement);
        runningQuery = settings.getQueryId();
        try (QueryResponse response = client.query(sql, settings).get()) {
            sessionStarted = !endpoint.readOnly();
            String format = response.getResponseHeaders().getOrDefault("X-ClickHouse-Format", TabSeparated.FORMAT);
            if (!format.equals(TabSeparated.FORMAT) && response.getInputStream().read() >= 0) {
                throw StatementFailure.unsupported(
                        "The statement ran, but asked for the format " + format + ".",
                        "Leave FORMAT out; output_format chooses the form.");
            }
            TabSeparated.stream(response.getInputStream(), results);
            return new Outcome(response.getWrittenRows(), 0, List.of(), null);
        } catch (RookeryException e) {
            throw e;
        } catch (Exception e) {
            throw failure(e);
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
    @SuppressWarnings("try")
    public void interrupt() {
        String query = runningQuery;
        if (query == null) {
            return;
        }
        QuerySettings settings = new QuerySettings();
        settings.setNetworkTimeout(5, ChronoUnit.SECONDS);
        try (QueryResponse response = client.query("KILL QUERY WHERE query_id = '" + query + "' ASYNC", settings)
                .get()) {
            LOG.fine("Asked to stop a query");
        } catch (Exception e) {
            LOG.warning("A statement on %s could not be stopped: %s"
                    .formatted(endpoint.uri(), e.getClass().getSimpleName()));
        }
    }

    @Override
    public void sever() {
        open = false;
        String query = runningQuery;
        if (query != null) {
            Thread.startVirtualThread(() -> client.cancelTransportRequest(query));
        }
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public void close() {
        open = false;
        client.close();
        route.close();
    }

    private QuerySettings settings(StatementShape shape, int rowsWanted) {
        // The server answers only when the query has ended, so that an error cannot arrive in the middle of the rows.
        QuerySettings settings = new QuerySettings()
                .setQueryId(UUID.randomUUID().toString())
                .setFormat(ClickHouseFormat.valueOf(TabSeparated.FORMAT))
                .waitEndOfQuery(true);
        settings.setNetworkTimeout(Backstop.after(timeout.plusSeconds(5)).toMillis(), ChronoUnit.MILLIS);
        // In a session that has begun, USE decides. The client's setDatabase refuses an empty name.
        settings.setOption("database", sessionStarted ? "" : database);
        if (!endpoint.readOnly()) {
            settings.setSessionId(sessionId)
                    .setSessionTimeout(LONGEST_SESSION_SECONDS)
                    .setSessionCheck(sessionStarted);
        }
        if (rights != Rights.NO_SETTINGS && (endpoint.readOnly() || shape.isPlainQuery())) {
            settings.serverSetting(
                    "max_execution_time", Long.toString(Backstop.after(timeout).toSeconds()));
            settings.serverSetting("cancel_http_readonly_queries_on_client_close", "1");
            if (rowsWanted > 0) {
                settings.serverSetting("max_result_rows", Integer.toString(rowsWanted))
                        .serverSetting("result_overflow_mode", "break");
            }
        }
        return endpoint.readOnly() && rights == Rights.ALL ? settings.serverSetting("readonly", "2") : settings;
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

    private RookeryException failure(Exception e) {
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            if (cause instanceof ServerException server
                    && server.getCode() != SESSION_EXPIRED
                    && server.getCode() != ServerException.CODE_UNKNOWN) {
                String message = String.valueOf(server.getMessage())
                        .replaceFirst("^Code: \\d+\\. DB::Exception: ", "")
                        .replaceFirst("(?s) \\(version .*", "");
                return StatementFailure.of(message, server.getCode(), null, advice(server.getCode()), e);
            }
        }
        open = false;
        return StatementFailure.lostLink(endpoint.uri(), StatementFailure.rootMessage(e), !endpoint.readOnly(), e);
    }

    private static String advice(int code) {
        if (UNKNOWN_TABLE.contains(code)) {
            return StatementFailure.SEE_TABLES;
        }
        return code == UNKNOWN_COLUMN
                ? StatementFailure.SEE_COLUMNS
                : code == READ_ONLY ? StatementFailure.READ_ONLY : StatementFailure.TRY_AGAIN;
    }
}
