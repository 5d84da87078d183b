package dev.rookery.engines.mariadb;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.ServerOptions;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.tunnel.Route;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.NonRegisteringDriver;

/**
 * Opens JDBC connections to MariaDB and MySQL, the same way for every part of Rookery: TLS as the URI says, the
 * server's own sql_mode, one statement per call, no local files, and a read-only session on a read-only endpoint.
 */
public final class MariaDbConnector {
    private static final int ACCESS_DENIED = 1045;
    private static final int TOO_MANY_CONNECTIONS = 1040;
    private static final int USER_CONNECTIONS = 1203;
    private static final int USER_LIMIT = 1226;
    private static final int SCHEMA_DENIED = 1044;
    private static final int UNKNOWN_SCHEMA = 1049;

    private MariaDbConnector() {}

    /**
     * A connection, and the means to cut it that the driver lacks: its own close and abort wait on a silent server.
     */
    public record Link(org.mariadb.jdbc.Connection connection, Severance severance) {}

    public static Connection connect(Endpoint endpoint) {
        return connect(endpoint, Map.of());
    }

    /** With driver options that replace ours, such as {@code allowLocalInfile}. */
    public static Connection connect(Endpoint endpoint, Map<String, String> driverOptions) {
        return link(endpoint, driverOptions).connection();
    }

    public static Link link(Endpoint endpoint, Map<String, String> driverOptions) {
        Route route = Route.to(endpoint.uri());
        return route.handTo(() -> link(endpoint, driverOptions, route));
    }

    @SuppressWarnings({"try", "FutureReturnValueIgnored"})
    private static Link link(Endpoint endpoint, Map<String, String> driverOptions, Route route) {
        ServerOptions options = ServerOptions.of(endpoint.uri());
        Severance severance = new Severance();
        // The driver's timeout is per read, and it has none on a Unix socket.
        CompletableFuture<Boolean> late = new CompletableFuture<Boolean>()
                .completeOnTimeout(true, endpoint.uri().connectTimeout().toMillis(), TimeUnit.MILLISECONDS);
        late.thenRun(severance::sever);
        try (Severance.Use use = severance.use();
                Severance.Use capture = SeverableSockets.captureFor(severance, route)) {
            org.mariadb.jdbc.Connection connection =
                    NonRegisteringDriver.connect(configuration(endpoint, options, driverOptions));
            if (endpoint.readOnly()) {
                connection.setReadOnly(true);
            }
            if (!late.cancel(false)) {
                throw new SQLException("late");
            }
            return new Link(connection, severance);
        } catch (SQLException | IllegalArgumentException e) {
            boolean timedOut = !late.cancel(false) && !late.isCancelled();
            severance.close();
            throw loginFailure(
                    endpoint,
                    timedOut ? "no answer in " + endpoint.uri().connectTimeout().toMillis() + " ms" : reason(e),
                    e);
        } finally {
            late.cancel(false);
        }
    }

    private static Configuration configuration(
            Endpoint endpoint, ServerOptions options, Map<String, String> driverOptions) throws SQLException {
        ConnectionUri uri = endpoint.uri();
        Properties properties = new Properties();
        properties.put("user", uri.user().isEmpty() ? System.getProperty("user.name") : uri.user());
        properties.put("password", endpoint.password().reveal());
        properties.put(
                "connectTimeout", Long.toString(endpoint.uri().connectTimeout().toMillis()));
        properties.put("socketFactory", SeverableSockets.class.getName());
        properties.put("allowLocalInfile", "false");
        properties.put("useAffectedRows", "true");
        properties.put("jdbcCompliantTruncation", "false");
        // The driver logs in with IGNORE_SPACE, which makes words such as POSITION reserved.
        properties.put(
                "initSql",
                "SET sql_mode = IF(FIND_IN_SET('IGNORE_SPACE', @@GLOBAL.sql_mode), @@sql_mode, REPLACE(@@sql_mode, 'IGNORE_SPACE', ''))");
        // A redirect would lead to a server that is not on the allow-list.
        properties.put("permitRedirect", "false");
        // Left out is Kerberos, with which a server could have the gateway's own ticket, for a service of its choice.
        properties.put(
                "restrictedAuth",
                "mysql_native_password,caching_sha2_password,client_ed25519,parsec,dialog,mysql_clear_password");
        // MySQL's login needs the server's key wherever the URI permits a link without TLS.
        properties.put("allowPublicKeyRetrieval", "true");
        properties.putAll(PemTls.driverOptions(uri, options));
        properties.putAll(driverOptions);
        Configuration.Builder builder = Configuration.parse("jdbc:mariadb://localhost/", properties).toBuilder();
        if (!uri.schema().isEmpty()) {
            builder.database(uri.schema());
        }
        return switch (uri.address()) {
            case Address.Tcp(String host, int port) ->
                builder.addresses(HostAddress.from(host, port, true)).build();
            case Address.UnixSocket(String path) ->
                builder.localSocket(path)
                        .addresses(HostAddress.localSocket(path))
                        .build();
            default -> throw new IllegalStateException("Not a server: " + uri);
        };
    }

    private static String reason(Exception e) {
        return String.valueOf(e.getMessage())
                .replaceFirst("^\\(conn=\\d+\\) ", "")
                .replaceAll("(?s)(\\n|\\. TLS is enabled by).*", "");
    }

    private static RookeryException loginFailure(Endpoint endpoint, String reason, Exception cause) {
        Failure.ServerError error = cause instanceof SQLException sql && sql.getErrorCode() > 0
                ? new Failure.ServerError(sql.getErrorCode(), sql.getSQLState())
                : null;
        String advice = switch (error == null ? 0 : error.errorCode()) {
            case ACCESS_DENIED ->
                "Check the account, and store its password with `rookery setup --addConnection=<uri>`.";
            case TOO_MANY_CONNECTIONS, USER_LIMIT, USER_CONNECTIONS ->
                "The server or the account is at its limit of connections. End one with db.close, or wait.";
            case SCHEMA_DENIED, UNKNOWN_SCHEMA -> "Check that the schema exists and that the account may use it.";
            default ->
                "Check that the server is running and that the URI's address and TLS options fit it, then try again.";
        };
        return new RookeryException(
                new Failure(
                        ErrorCode.CONNECTION_FAILED,
                        "Cannot connect to %s: %s".formatted(endpoint.uri(), reason),
                        advice,
                        error,
                        null),
                cause);
    }
}
