package dev.rookery.transfer.imports;

import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowFormat;
import java.io.IOException;

/** The rows of one file, as text for LOAD DATA. A row that cannot be loaded as it is meant throws. */
interface RowSource {
    /** The longest row, in bytes, and the longest cell of a sheet, in characters. */
    int LONGEST_ROW = 64 * 1024 * 1024;

    Mapping mapping();

    RowFormat format();

    /** The server's name for the character set of the rows that it writes. */
    String characterSet();

    /** Writes one row with its terminator. Returns the line on which it starts, or 0 at the end of the file. */
    long next(DataSink sink) throws IOException;

    /** The line on which the latest row ends. */
    long lastLine();

    /** Whether the TIMESTAMP values so far were turned into UTC. */
    default boolean inUtc() {
        return false;
    }
}
