package dev.rookery.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.connection.CallTrace;
import dev.rookery.db.connection.Lease;
import dev.rookery.db.output.OutputFormat;
import dev.rookery.db.output.ReplyCaps;
import dev.rookery.db.output.ResultEncoder;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.SqlStatement;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one call, and encodes their rows within the call's caps. */
final class StatementRunner {
    private static final int MARIADB_SYNTAX_ERROR = 1064;

    private final Lease lease;
    private final ReplyCaps caps;
    private final OutputFormat format;
    private final boolean columnMetadata;

    StatementRunner(Lease lease, ReplyCaps caps, OutputFormat format, boolean columnMetadata) {
        this.lease = lease;
        this.caps = caps;
        this.format = format;
        this.columnMetadata = columnMetadata;
    }

    /** From a call's arguments. */
    SqlStatement statement(String sql, @Nullable List<Object> params) {
        List<Parameter> parameters = params == null
                ? List.of()
                : params.stream().map(StatementRunner::parameter).toList();
        SqlStatement statement = SqlStatement.of(sql.getBytes(UTF_8), lease.syntax(), parameters);
        if (statement.shape().isEmpty()) {
            throw new RookeryException(ErrorCode.INVALID_ARGUMENT, "`sql` holds no statement.", "Give one.");
        }
        return statement;
    }

    /** One page of a query's rows; without a limit, or for a statement that cannot be paged, as many as the caps allow. */
    StatementResult paged(SqlStatement statement, @Nullable Long limit, long offset) {
        if (limit == null) {
            return execute(statement, null, false);
        }
        int pageSize = (int) Math.min(limit, Integer.MAX_VALUE - 1);
        if (lease.kind() == DatabaseKind.SQLSERVER && offset == 0) {
            // It has no LIMIT to add, so the first page is cut here.
            return execute(statement, pageSize, false);
        }
        return withLimit(statement, pageSize, offset, pageSize).orElseGet(() -> {
            StatementResult whole = execute(statement, null, false);
            // A caller who names a limit only to raise the caps need not hear that it did nothing else.
            boolean misleads = whole.resultSets().stream().anyMatch(set -> offset > 0 || set.size() > limit);
            return misleads
                    ? whole.noting("This statement cannot be paged, so it ran as written, without limit and offset.")
                    : whole;
        });
    }

    /** A read's rows up to the cap. The server is told not to make more. */
    StatementResult capped(SqlStatement statement) {
        return withLimit(statement, caps.rows(), 0, null).orElseGet(() -> execute(statement, null, false));
    }

    StatementResult plan(SqlStatement statement, boolean analyze) {
        return encode(null, false, encoder -> lease.explain(statement, analyze, encoder));
    }

    /** Empty when the statement takes no LIMIT. One row more than is shown tells whether there are more. */
    private Optional<StatementResult> withLimit(
            SqlStatement statement, int rows, long offset, @Nullable Integer pageSize) {
        try {
            return statement
                    .shape()
                    .paged(Math.min(rows, caps.rows()) + 1L, offset)
                    .map(sql ->
                            execute(new SqlStatement(sql, statement.shape(), statement.parameters()), pageSize, true));
        } catch (RookeryException e) {
            Failure.ServerError error = e.failure().serverError();
            if (error == null || error.errorCode() != MARIADB_SYNTAX_ERROR) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private StatementResult execute(SqlStatement statement, @Nullable Integer pageSize, boolean limited) {
        return encode(pageSize, limited, encoder -> lease.execute(statement, encoder));
    }

    private StatementResult encode(@Nullable Integer pageSize, boolean limited, Function<ResultEncoder, Outcome> run) {
        ResultEncoder encoder =
                new ResultEncoder(new ResultEncoder.Options(format, columnMetadata, pageSize, limited), caps);
        Outcome outcome = run.apply(encoder);
        StatementResult result = new StatementResult(
                outcome.affectedRows(),
                encoder.finish(),
                outcome.warningCount(),
                outcome.warnings().isEmpty() ? null : outcome.warnings(),
                outcome.note(),
                null);
        CallTrace.current().counted(result.resultSets(), outcome.affectedRows());
        return encoder.note().map(result::noting).orElse(result);
    }

    private static Parameter parameter(@Nullable Object json) {
        return switch (json) {
            case null -> new Parameter.Null();
            case Boolean flag -> new Parameter.Truth(flag);
            case BigDecimal decimal -> new Parameter.Decimal(decimal);
            case BigInteger huge -> new Parameter.Decimal(new BigDecimal(huge));
            case Double real -> new Parameter.Decimal(BigDecimal.valueOf(real));
            case Number whole -> new Parameter.Whole(whole.longValue());
            default -> new Parameter.Text(json.toString());
        };
    }
}
