package dev.rookery.engines;

import java.util.List;

/** Receives a statement's result sets, in order. */
public interface ResultSink {
    RowSink startResultSet(List<Column> columns);
}
