package dev.rookery.engines;

import dev.rookery.engines.catalog.Catalog;
import dev.rookery.sql.Syntax;

/**
 * One login to one database. Use it from one thread at a time; only {@link #interrupt} and {@link #sever} may overlap
 * other calls.
 *
 * <p>Every failure is a {@code RookeryException}. After one with {@code CONNECTION_FAILED}, {@link #isOpen} is false.
 * A session on a read-only endpoint has the database itself refuse writes; checking the text first is the caller's.
 */
public interface DatabaseSession extends AutoCloseable {
    /** How the database reads SQL now. A statement may change it. */
    Syntax syntax();

    /** Empty where the engine has no such setting. */
    default String sqlMode() {
        return "";
    }

    /** Comes before each tool call, to undo what an earlier one may have done to the way text is sent. */
    default void startCall() {}

    /** Runs one statement, and passes each of its result sets to {@code results} as the rows arrive. */
    Outcome execute(SqlStatement statement, ResultSink results);

    Catalog catalog();

    /** Asks the database to stop the running statement. It may block, and may come too early or too late. */
    void interrupt();

    /** Cuts the link without a word, so that a call stuck on a silent server returns. Never blocks. */
    void sever();

    boolean isOpen();

    @Override
    void close();
}
