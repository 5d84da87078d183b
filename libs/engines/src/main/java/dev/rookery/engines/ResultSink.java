package dev.rookery.engines;

import java.util.List;

/** Receives a statement's result sets, in order. */
public interface ResultSink {
    RowSink startResultSet(List<Column> columns);

    /** The most rows of a set that it looks at; 0 when the statement itself keeps them few. */
    default int rowsWanted() {
        return 0;
    }
}
