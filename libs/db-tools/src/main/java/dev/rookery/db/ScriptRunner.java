package dev.rookery.db;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.connection.CallTrace;
import dev.rookery.db.connection.Lease;
import dev.rookery.engines.SqlStatement;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.script.Script;
import dev.rookery.sql.script.ScriptReader;
import dev.rookery.sql.script.ScriptStatement;
import dev.rookery.tools.CallContext;
import java.time.Duration;
import java.util.List;

/** Runs one script on a leased connection, a statement at a time. */
final class ScriptRunner {
    private static final long PROGRESS_NANOS = Duration.ofSeconds(1).toNanos();

    private final ExecuteTools.ExecuteSqlScript call;
    private final CallContext context;
    private final Lease lease;
    private final StatementRunner runner;
    private final ScriptLog log = new ScriptLog();
    private long lastProgress = System.nanoTime();

    ScriptRunner(ExecuteTools.ExecuteSqlScript call, CallContext context, Lease lease, StatementRunner runner) {
        this.call = call;
        this.context = context;
        this.lease = lease;
        this.runner = runner;
    }

    ScriptResult run(Script script) {
        boolean stoppedEarly;
        try (ScriptReader reader = script.open(splitting())) {
            stoppedEarly = runAll(reader);
        } catch (RookeryException unreadable) {
            if (log.statements() == 0) {
                throw unreadable;
            }
            log.noteFailure(unreadable.failure());
            stoppedEarly = true;
        } catch (OutOfMemoryError tooLarge) {
            // The caller must still hear how many statements took effect.
            log.noteFailure(
                    new Failure(
                            ErrorCode.LIMIT_REACHED,
                            "The next statement, or its result, needs more memory than the gateway has.",
                            "Check whether that one took effect. Look for an unclosed quote or a wrong DELIMITER, or raise -Xmx in ROOKERY_JAVA_OPTS."));
            stoppedEarly = true;
        }
        if (call.reportSqlMode()) {
            log.reportMode(lease.syntax().ansiQuotes(), lease.sqlMode());
        }
        return log.result(stoppedEarly);
    }

    /** Returns whether statements were left untried. */
    private boolean runAll(ScriptReader reader) {
        for (ScriptStatement statement = reader.next(); statement != null; statement = reader.next()) {
            Syntax before = lease.syntax();
            if (!runOne(statement)
                    && (call.stopOnError()
                            || !lease.isOpen()
                            || context.cancellation().isCancelled())) {
                return reader.next() != null;
            }
            // Quotes must end where the server will end them, also after the script has changed sql_mode.
            if (!lease.syntax().equals(before)) {
                reader.syntax(splitting());
            }
        }
        return false;
    }

    private boolean runOne(ScriptStatement statement) {
        boolean restarted = lease.takeRestarted();
        Syntax syntax = lease.syntax();
        long start = System.nanoTime();
        if (start - lastProgress > PROGRESS_NANOS) {
            lastProgress = start;
            context.progress().report(log.statements(), null, log.statements() + " statements run");
        }
        try {
            if (call.sqlScript() != null) {
                // Text from the call is UTF-8, whatever a pasted dump says of itself.
                lease.startAfresh();
            }
            StatementResult result =
                    runner.paged(SqlStatement.of(statement.sql(), lease.syntax(), List.of()), call.limit(), 0);
            log.ran(ScriptEntry.of(statement, System.nanoTime() - start, result, null, restarted), result);
            CallTrace.current().ranInScript(statement.sql(), syntax, false);
            return true;
        } catch (RookeryException e) {
            CallTrace.current().ranInScript(statement.sql(), syntax, true);
            log.failed(
                    ScriptEntry.of(statement, System.nanoTime() - start, null, e.failure(), restarted),
                    statement,
                    e.failure());
            return false;
        }
    }

    private Syntax splitting() {
        Boolean ansiQuotes = call.ansiQuotes();
        return ansiQuotes == null ? lease.syntax() : lease.syntax().withAnsiQuotes(ansiQuotes);
    }
}
