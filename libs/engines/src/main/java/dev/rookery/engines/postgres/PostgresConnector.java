package dev.rookery.engines.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.engines.jdbc.TunnelSockets;
import dev.rookery.tunnel.Route;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.postgresql.Driver;

/** From a URI to the driver's settings. */
final class PostgresConnector {
    /** A server or a role may be set to round them, and from PostgreSQL 12 on the driver no longer undoes that. */
    static final String EXACT_FLOATS = "extra_float_digits=3";

    private static final Map<String, String> RENAMED =
            Map.of("channel_binding", "channelBinding", "application_name", "ApplicationName");

    private PostgresConnector() {}

    static Connection connect(Endpoint endpoint, Route route) throws SQLException {
        ConnectionUri uri = endpoint.uri().withoutTunnel();
        String user = uri.user().isEmpty() ? System.getProperty("user.name") : uri.user();
        String seconds = Long.toString(Math.ceilDiv(uri.connectTimeout().toMillis(), 1_000));
        Properties properties = new Properties();
        properties.put("user", user);
        // Never absent, or the driver would look for one in ~/.pgpass.
        properties.put("password", endpoint.password().reveal());
        properties.put("ApplicationName", "rookery");
        properties.put("connectTimeout", seconds);
        properties.put("loginTimeout", seconds);
        properties.put("socketTimeout", seconds);
        properties.put("tcpKeepAlive", "true");
        // A string then takes the type of the place where it is used, as a literal does.
        properties.put("stringtype", "unspecified");
        properties.put("maxResultBuffer", "25percent");
        properties.put("prepareThreshold", "0");
        // Absent, these would be ~/.postgresql's, which log the gateway's own account in on anybody's connection.
        properties.put("sslcert", "");
        properties.put("sslkey", "");
        uri.options().forEach((name, value) -> properties.put(RENAMED.getOrDefault(name, name), value));
        // libpq checks the server against an authority that it is given. The driver would ignore it.
        if (uri.option("sslrootcert").isPresent()
                && uri.option("sslmode").orElse("require").equals("require")) {
            properties.put("sslmode", "verify-ca");
        }
        if (uri.option("sslmode").orElse("").startsWith("verify")
                && Collections.disjoint(uri.options().keySet(), List.of("sslrootcert", "sslcert"))) {
            properties.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        route.entrance().ifPresent(entrance -> {
            properties.put("socketFactory", TunnelSockets.class.getName());
            properties.put("socketFactoryArg", Integer.toString(entrance.getPort()));
        });
        String database = uri.schema().isEmpty() ? "postgres" : uri.schema();
        Connection connection = requireNonNull(new Driver()
                .connect("jdbc:postgresql://" + uri.address() + "/" + URLEncoder.encode(database, UTF_8), properties));
        try (Statement statement = connection.createStatement()) {
            // The driver has told the server the JVM's zone. Values with a zone are stored in UTC.
            statement.execute("SET TIME ZONE 'UTC'" + (endpoint.readOnly() ? "" : ";SET " + EXACT_FLOATS));
            connection.setNetworkTimeout(Runnable::run, 0);
            return connection;
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }
}
