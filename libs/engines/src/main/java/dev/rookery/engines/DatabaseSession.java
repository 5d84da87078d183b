package dev.rookery.engines;

import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.engines.catalog.Catalog;
import java.time.Duration;

/**
 * One login to one database. Use it from one thread at a time; only {@link #interrupt} and {@link #sever} may overlap
 * other calls.
 *
 * <p>Every failure is a {@code RookeryException}. One that spoils the session makes {@link #isOpen} false.
 * A session on a read-only endpoint has the database itself refuse writes, and leaves no transaction open.
 */
public interface DatabaseSession extends AutoCloseable {
    DatabaseKind kind();

    /**
     * Comes before each tool call. Where it can, the session has the server itself end work after {@code timeout},
     * in case no interrupt gets through.
     */
    default void startCall(Duration timeout) {}

    /** Asks the server what it is. */
    Product product();

    record Product(String engine, String version) {}

    Catalog catalog();

    /** Asks the database to stop the running work. It may block, and may come too early or too late. */
    void interrupt();

    /**
     * Cuts the link without a word, so that a call stuck on a silent server returns. Never blocks, so a session whose
     * {@link #close} may wait, or may not overlap a call, has its own.
     */
    default void sever() {
        close();
    }

    boolean isOpen();

    @Override
    void close();
}
