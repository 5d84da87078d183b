package dev.rookery.rehearsal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.rehearsal.trial.ScriptTrial;
import dev.rookery.sql.script.Script;
import dev.rookery.testing.TestingServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Runs SQL on a test's server the way that a rehearsal does. */
public final class Scripts {
    private Scripts() {}

    public static Endpoint endpoint(TestingServer server) {
        return new Endpoint(ConnectionUri.parse(server.uri()), new Secret(TestingServer.PASSWORD), false);
    }

    public static List<StatementReport> report(TestingServer server, String sql, Duration limit) {
        List<StatementReport> reports = new ArrayList<>();
        ScriptTrial.run(
                endpoint(server), Script.ofText(sql, null, path -> path), limit, new Cancellation(), reports::add);
        return reports;
    }

    public static void run(TestingServer server, String sql) {
        assertThat(report(server, sql, Duration.ofMinutes(2)))
                .as("%s", sql)
                .filteredOn(report -> report.error() != null)
                .isEmpty();
    }

    /** Makes the schema anew, and runs the SQL in it. */
    public static void create(TestingServer server, String schema, String sql) {
        run(server, "DROP DATABASE IF EXISTS %1$s; CREATE DATABASE %1$s; USE %1$s;\n".formatted(schema) + sql);
    }
}
