package dev.rookery.engines.jdbc;

import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.Probe;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.tunnel.Route;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What the engines on plain JDBC share: sending a statement, reading all its results, and stopping it. */
public abstract class JdbcSession implements SqlSession {
    private static final Logger LOG = Logger.getLogger(JdbcSession.class.getName());
    private static final int MOST_WARNINGS = 64;

    protected final Connection connection;
    protected final boolean readOnly;
    private final boolean borrowed;
    private volatile @Nullable Statement running;
    private volatile boolean broken;
    private volatile Route route = Route.STRAIGHT;

    /**
     * How to send one statement.
     *
     * @param maxRows 0 for all
     * @param fetchSize 0 for the driver's way
     */
    public record Plan(
            String sql, List<Parameter> parameters, int maxRows, int fetchSize, JdbcRows.Draining draining) {}

    protected JdbcSession(Connection connection, boolean readOnly, boolean borrowed) {
        this.connection = connection;
        this.readOnly = readOnly;
        this.borrowed = borrowed;
    }

    protected abstract JdbcRows.Source source(ResultSet rows, int column) throws SQLException;

    protected Outcome.Warning warning(SQLWarning warning) {
        return new Outcome.Warning("Note", warning.getErrorCode(), String.valueOf(warning.getMessage()));
    }

    /** Comes before the statement is sent. */
    protected void configure(Statement statement) throws SQLException {}

    /** Undoes what the session did to a borrowed connection. */
    protected void restore() throws SQLException {}

    /** {@code rowsAreChanges}: the driver gives no count beside the rows of a RETURNING clause. */
    protected final Outcome run(Plan plan, ResultSink results, boolean rowsAreChanges) throws SQLException {
        return send(plan, (statement, startsWithRows) -> {
            long affected = 0;
            boolean isRows = startsWithRows;
            for (long count = 0; count >= 0; isRows = count >= 0 && statement.getMoreResults()) {
                count = isRows
                        ? JdbcRows.stream(statement.getResultSet(), this::source, results, plan.draining())
                        : statement.getLargeUpdateCount();
                affected += count > 0 && (!isRows || rowsAreChanges) ? count : 0;
            }
            return outcome(affected, statement.getWarnings());
        });
    }

    /**
     * For a plan whose queries are a read and then the probes, on a driver that can keep several result sets open. The
     * read's rows wait until the probes have passed.
     */
    protected final Optional<Outcome> runIf(List<Probe> probes, Plan plan, ResultSink results) throws SQLException {
        return send(plan, (statement, startsWithRows) -> {
            List<ResultSet> sets = new ArrayList<>();
            for (boolean isRows = startsWithRows;
                    isRows || statement.getLargeUpdateCount() >= 0;
                    isRows = statement.getMoreResults(Statement.KEEP_CURRENT_RESULT)) {
                if (isRows) {
                    sets.add(statement.getResultSet());
                }
            }
            if (sets.size() != probes.size() + 1) {
                return Optional.empty();
            }
            for (int i = 0; i < probes.size(); i++) {
                TextRow.Collector answer = new TextRow.Collector();
                JdbcRows.stream(sets.get(i + 1), this::source, answer, plan.draining());
                if (!probes.get(i).passes().test(answer.rows())) {
                    return Optional.empty();
                }
            }
            JdbcRows.stream(sets.getFirst(), this::source, results, plan.draining());
            return Optional.of(outcome(0, statement.getWarnings()));
        });
    }

    private interface Reading<T> {
        T read(Statement statement, boolean startsWithRows) throws SQLException;
    }

    private <T> T send(Plan plan, Reading<T> reading) throws SQLException {
        // Only a plain statement leaves a question mark alone.
        try (Statement statement =
                plan.parameters().isEmpty() ? connection.createStatement() : connection.prepareStatement(plan.sql())) {
            running = statement;
            statement.setMaxRows(plan.maxRows());
            statement.setFetchSize(plan.fetchSize());
            configure(statement);
            boolean isRows;
            if (statement instanceof PreparedStatement prepared
                    && !plan.parameters().isEmpty()) {
                bind(prepared, plan.parameters());
                isRows = prepared.execute();
            } else {
                statement.setEscapeProcessing(false);
                isRows = statement.execute(plan.sql());
            }
            return reading.read(statement, isRows);
        } catch (RuntimeException | Error e) {
            // The driver may be in the middle of a reply.
            broken |= !(e instanceof RookeryException);
            throw e;
        } finally {
            running = null;
        }
    }

    public static void bind(PreparedStatement prepared, List<Parameter> parameters) throws SQLException {
        for (int i = 0; i < parameters.size(); i++) {
            switch (parameters.get(i)) {
                case Parameter.Null none -> prepared.setNull(i + 1, Types.VARCHAR);
                case Parameter.Truth(boolean value) -> prepared.setBoolean(i + 1, value);
                case Parameter.Whole(long value) when value == (int) value -> prepared.setInt(i + 1, (int) value);
                case Parameter.Whole(long value) -> prepared.setLong(i + 1, value);
                case Parameter.Decimal(BigDecimal value) -> prepared.setBigDecimal(i + 1, value);
                case Parameter.Text(String value) -> prepared.setString(i + 1, value);
            }
        }
    }

    private Outcome outcome(long affected, @Nullable SQLWarning first) {
        List<Outcome.Warning> warnings = new ArrayList<>();
        int count = 0;
        for (SQLWarning next = first; next != null; next = next.getNextWarning()) {
            if (count++ < MOST_WARNINGS) {
                warnings.add(warning(next));
            }
        }
        return new Outcome(affected, count, warnings, null);
    }

    /** The error for a failure that ended the link, if this one did. */
    protected final Optional<RookeryException> lostLink(SQLException e, Object target) {
        broken |= String.valueOf(e.getSQLState()).startsWith("08") && !"08P01".equals(e.getSQLState());
        return isOpen()
                ? Optional.empty()
                : Optional.of(StatementFailure.lostLink(target, StatementFailure.rootMessage(e), !readOnly, e));
    }

    @Override
    public void interrupt() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            LOG.log(Level.FINE, "The statement had ended, or the server is gone", e);
        }
    }

    @Override
    public void sever() {
        broken = true;
        Thread.startVirtualThread(this::abort);
    }

    @Override
    public boolean isOpen() {
        try {
            return !broken && !connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }

    @Override
    public void close() {
        try {
            if (!isOpen()) {
                abort();
            } else if (borrowed) {
                restore();
            } else {
                connection.close();
            }
        } catch (SQLException e) {
            abort();
        } finally {
            route.close();
        }
    }

    /** Has the session close the route that it came by. */
    protected final SqlSession holding(Route own) {
        route = own;
        return this;
    }

    private void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            LOG.log(Level.FINE, "The connection had ended", e);
        }
    }
}
