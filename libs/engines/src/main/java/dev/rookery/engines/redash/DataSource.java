package dev.rookery.engines.redash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.StatementFailure;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.ReadOnlyGuard;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * What a Redash data source is, and which texts may be sent to it. Redash has no read-only mode, so nothing stands
 * behind these checks.
 */
record DataSource(int id, String type) {
    private static final List<String> RUN_PROGRAMS = List.of("insecure_script", "python", "url");
    private static final List<String> WITHOUT_LIMIT = List.of("oracle", "db2");

    static DataSource find(int id, JsonNode all) {
        if (!all.isArray()) {
            throw RedashApi.notRedash();
        }
        JsonNode found = all.valueStream()
                .filter(source -> source.path("id").asInt(0) == id)
                .findFirst()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "This Redash user has no data source " + id + ".",
                        all.valueStream()
                                .map(source -> source.path("id").asInt(0) + " ("
                                        + source.path("name").asString("") + ")")
                                .collect(Collectors.joining(", ", "The user has: ", "."))));
        String type = found.path("type").asString("");
        if (RUN_PROGRAMS.contains(type) || !found.path("syntax").asString("sql").equals("sql")) {
            throw StatementFailure.unsupported(
                    "The Redash data source %d is of the type %s, which takes no SQL.".formatted(id, type),
                    "Choose another data_source_id.");
        }
        return new DataSource(id, type);
    }

    Optional<Dialect> dialect() {
        return Optional.ofNullable(
                switch (type) {
                    case "mysql", "rds_mysql" -> Dialect.MYSQL;
                    case "pg" -> Dialect.POSTGRESQL;
                    case "mssql", "mssql_odbc" -> Dialect.SQLSERVER;
                    case "clickhouse" -> Dialect.CLICKHOUSE;
                    case "sqlite" -> Dialect.SQLITE;
                    default -> null;
                });
    }

    /** For another type, the nearest: none gets a LIMIT added that it would not understand. */
    Syntax syntax() {
        return Syntax.of(dialect().orElse(WITHOUT_LIMIT.contains(type) ? Dialect.SQLSERVER : Dialect.POSTGRESQL));
    }

    void requireRead(String text) {
        // Redash fills in the template after this check, which could turn a comment or a string into code.
        if (text.contains("{{")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "Redash would read {{ as the start of a parameter of its own.",
                    "Put a blank between the braces, or join the text from two strings.");
        }
        byte[] sql = text.getBytes(UTF_8);
        Syntax syntax = syntax();
        ReadOnlyGuard.check(sql, syntax);
        if (dialect().isEmpty()) {
            requirePlainQuery(text, sql);
        } else if (syntax.dialect().isMySqlFamily() && text.contains("\\")) {
            // The server's sql_mode is unknown, so the text must be a read with and without backslash escapes.
            requireAlso(sql, new Syntax(syntax.dialect(), false, false));
        }
    }

    String sample(String table, int rows) {
        String name = dialect().isEmpty()
                ? table
                : Stream.of(table.split("\\.", 2)).map(this::quote).collect(Collectors.joining("."));
        return dialect().equals(Optional.of(Dialect.SQLSERVER))
                ? "SELECT TOP %d * FROM %s".formatted(rows, name)
                : (WITHOUT_LIMIT.contains(type)
                                ? "SELECT * FROM %s FETCH FIRST %d ROWS ONLY"
                                : "SELECT * FROM %s LIMIT %d")
                        .formatted(name, rows);
    }

    String quote(String name) {
        String mark = syntax().ansiQuotes() ? "\"" : "`";
        return mark
                + (syntax().dialect() == Dialect.CLICKHOUSE ? name.replace("\\", "\\\\") : name)
                        .replace(mark, mark + mark)
                + mark;
    }

    /** Where this server's strings and comments end is unknown, so a semicolon counts wherever it stands. */
    private void requirePlainQuery(String text, byte[] sql) {
        String first = StatementShape.of(sql, syntax()).firstWord();
        String code = text.stripTrailing();
        if (!List.of("SELECT", "WITH").contains(first)
                || code.substring(0, code.length() - 1).contains(";")) {
            throw new RookeryException(
                    ErrorCode.READ_ONLY,
                    "Rookery does not know the SQL of a %s data source, so it sends only one SELECT or WITH, with no semicolon inside."
                            .formatted(type),
                    "Rewrite the statement.");
        }
        requireAlso(sql, Syntax.of(Dialect.MYSQL));
    }

    private static void requireAlso(byte[] sql, Syntax otherReading) {
        try {
            ReadOnlyGuard.check(sql, otherReading);
        } catch (RookeryException e) {
            throw new RookeryException(
                    ErrorCode.READ_ONLY,
                    "Redash does not tell how its server reads quotes and comments, and read another way the text is refused. "
                            + e.failure().problem(),
                    "Write a quote inside a string as '', and leave out comments.",
                    e);
        }
    }
}
