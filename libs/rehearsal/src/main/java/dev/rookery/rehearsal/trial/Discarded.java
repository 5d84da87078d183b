package dev.rookery.rehearsal.trial;

import dev.rookery.engines.RowSink;

/** Takes every row, so that a query runs to its end, and keeps none. */
enum Discarded implements RowSink {
    ROWS;

    @Override
    public boolean startRow(int leastBytes) {
        return true;
    }

    @Override
    public void nullValue() {}

    @Override
    public void bool(boolean value) {}

    @Override
    public void integer(long value) {}

    @Override
    public void unsigned(long bits) {}

    @Override
    public void real(float value) {}

    @Override
    public void real(double value) {}

    @Override
    public void text(byte[] bytes, int offset, int length) {}

    @Override
    public void binary(byte[] bytes, int offset, int length) {}

    @Override
    public void endRow() {}
}
