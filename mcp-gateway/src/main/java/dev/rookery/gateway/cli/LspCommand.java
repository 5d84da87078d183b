package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.mariadb.MariaDbConnector;
import dev.rookery.lsp.SqlLanguageServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Runs the MariaDB SQL language server on standard input and output.")
final class LspCommand implements Callable<Integer> {
    private static final String TABLES = """
            SELECT table_schema, table_name, column_name, column_type FROM information_schema.columns
            WHERE table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')
            ORDER BY table_schema, table_name, ordinal_position""";

    @Option(names = "--stdio", description = "Accepted because editors pass it; there is no other transport.")
    boolean stdio;

    @Override
    public Integer call() {
        return SqlLanguageServer.serve(System.in, System.out, LspCommand::tablesOf);
    }

    /** A CREATE TABLE for each table and view of a configured connection. */
    private static String tablesOf(String connection) {
        ProfileStore profiles = new ProfileStore(Home.fromEnvironment());
        Endpoint endpoint = profiles.endpoint(profiles.allowList().find(connection));
        if (endpoint.uri().kind() == DatabaseKind.SQLITE) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    connection + " is not a MariaDB or MySQL connection.",
                    "Name its schema file in catalogFiles.");
        }
        Map<String, StringJoiner> tables = new LinkedHashMap<>();
        try (Connection session = MariaDbConnector.connect(endpoint);
                Statement statement = session.createStatement();
                ResultSet rows = statement.executeQuery(TABLES)) {
            while (rows.next()) {
                String table = quoted(rows.getString(1)) + "." + quoted(rows.getString(2));
                tables.computeIfAbsent(
                                table, name -> new StringJoiner(",\n  ", "CREATE TABLE " + name + " (\n  ", "\n);\n"))
                        .add(quoted(rows.getString(3)) + " " + rows.getString(4));
            }
        } catch (SQLException e) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "The tables of " + connection + " could not be read: " + e.getMessage(),
                    "Restart the language server to try again.",
                    e);
        }
        return tables.values().stream().map(StringJoiner::toString).collect(Collectors.joining());
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
