package dev.rookery.db;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Settings;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.connection.Lease;
import dev.rookery.db.output.OutputFormat;
import dev.rookery.db.output.ReplyCaps;
import dev.rookery.db.output.ResultEncoder;
import dev.rookery.db.output.RowSet;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.SqlStatement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one call: pages them, and encodes their rows within the call's caps. */
final class StatementRunner {
    private static final int SYNTAX_ERROR = 1064;

    /** {@code limit} is null when the caller does not page. */
    record Options(@Nullable Long limit, long offset, OutputFormat format, boolean columnMetadata, Duration timeout) {}

    private final Lease lease;
    private final Options options;
    private final ReplyCaps caps;

    StatementRunner(Lease lease, Options options, Settings.Limits limits) {
        this.lease = lease;
        this.options = options;
        caps = ReplyCaps.of(limits, options.limit() != null);
    }

    StatementResult run(SqlStatement statement) {
        Long limit = options.limit();
        if (limit == null) {
            return execute(statement, null, null);
        }
        // One row more than is shown tells whether there are more.
        Optional<byte[]> paged = statement.shape().paged(Math.min(limit, caps.rows()) + 1, options.offset());
        if (paged.isPresent()) {
            try {
                return execute(
                        new SqlStatement(paged.get(), statement.shape(), statement.parameters()),
                        (int) Math.min(limit, Integer.MAX_VALUE),
                        null);
            } catch (RookeryException e) {
                Failure.ServerError error = e.failure().serverError();
                if (error == null || error.errorCode() != SYNTAX_ERROR) {
                    throw e;
                }
            }
        }
        return execute(
                statement, null, "This statement cannot be paged, so it ran as written, without limit and offset.");
    }

    private StatementResult execute(SqlStatement statement, @Nullable Integer pageSize, @Nullable String notPaged) {
        ResultEncoder encoder = new ResultEncoder(
                new ResultEncoder.Options(options.format(), options.columnMetadata(), pageSize), caps);
        Outcome outcome = lease.execute(statement, encoder, options.timeout());
        List<RowSet> sets = encoder.finish();
        StringJoiner notes = new StringJoiner(" ");
        // A caller who names a limit only to raise the caps need not hear that it did nothing else.
        if (notPaged != null
                && !sets.isEmpty()
                && (options.offset() > 0 || encoder.mostRows() > requireNonNull(options.limit()))) {
            notes.add(notPaged);
        }
        Optional.ofNullable(outcome.note()).ifPresent(notes::add);
        encoder.note().ifPresent(notes::add);
        return new StatementResult(
                outcome.affectedRows(),
                sets,
                outcome.warningCount(),
                outcome.warnings().isEmpty() ? null : outcome.warnings(),
                notes.length() == 0 ? null : notes.toString(),
                null);
    }
}
