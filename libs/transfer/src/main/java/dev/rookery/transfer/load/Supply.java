package dev.rookery.transfer.load;

import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.DataSink;
import java.util.List;
import java.util.OptionalLong;

/** Where a load gets its rows: from a dump's files, or straight from the source of a copy. Thread-safe. */
public interface Supply {
    /** Rows that are loaded together. */
    interface Chunk {
        /** Empty for none. */
        String partition();

        int number();

        /** Uncompressed; it may be an estimate. */
        long bytes();

        /** Its share of the stage's total. */
        long weight();

        /** As stored; 0 if it is not. */
        long storedBytes();

        /** Whether a later attempt gets the same bytes, so that it can skip those that are loaded. */
        boolean isFixed();

        /** Writes all rows into the sink, and fails if they are not what was promised. Returns their number if known. */
        OptionalLong send(DataSink sink, Stage stage);
    }

    Stage.Unit unit();

    /**
     * Fails if any are missing.
     *
     * @param history asks for every version of each row, with its period
     */
    List<Chunk> chunks(DumpedTable table, boolean history);

    /** Fails if a table's current rows, all loaded, are not as many as were dumped. */
    default void verify(DumpedTable table, Totals loaded) {}
}
