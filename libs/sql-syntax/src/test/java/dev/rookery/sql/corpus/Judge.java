package dev.rookery.sql.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;

/** Asks a real server whether statements are valid, by preparing them. None is run. */
public final class Judge implements AutoCloseable {
    /** A syntax error if the server's parser gets that far, which some other errors prevent. */
    private static final String TRIPWIRE = "\n) ) )";

    private final Connection connection;
    private final Statement statement;

    public enum Verdict {
        VALID,
        INVALID,
        /** Another error ended the parse, and may hide a syntax error. */
        UNDECIDED
    }

    /** Takes over the connection. */
    public Judge(Connection connection) throws SQLException {
        this.connection = connection;
        statement = connection.createStatement();
        statement.execute("CREATE DATABASE IF NOT EXISTS test");
        statement.execute("USE test");
        statement.execute("SET sql_mode = ''");
    }

    public Verdict verdict(String sql) throws SQLException {
        int error = prepare(sql);
        if (isSyntaxError(error)) {
            return Verdict.INVALID;
        }
        return error == 0 || isSyntaxError(prepare(sql + TRIPWIRE)) ? Verdict.VALID : Verdict.UNDECIDED;
    }

    private static boolean isSyntaxError(int error) {
        return error == 1064 || error == 1149;
    }

    private int prepare(String sql) throws SQLException {
        try {
            statement.execute("PREPARE s FROM _utf8mb4 X'" + HexFormat.of().formatHex(sql.getBytes(UTF_8)) + "'");
            return 0;
        } catch (SQLException e) {
            if (connection.isClosed()) {
                throw new SQLException("Lost the server at: " + sql, e);
            }
            return e.getErrorCode();
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
