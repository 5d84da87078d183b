package dev.rookery.db.output;

import dev.rookery.tools.EncodedJson;

/** A layout in which each row stands by itself, and so goes straight into the output. */
abstract class LineLayout implements TextLayout {
    final Bytes out = new Bytes();
    private int rowStart;
    private int lastRowStart;
    private int cells;

    /** {@code header} is the first row. */
    abstract void endLine(boolean header, int cellCount);

    /** Counts a cell, and returns whether it is its row's first. */
    final boolean startCell() {
        return cells++ == 0;
    }

    @Override
    public final void endRow() {
        endLine(rowStart == 0, cells);
        cells = 0;
        lastRowStart = rowStart;
        rowStart = out.size();
    }

    @Override
    public final void removeLastRow() {
        out.cutAt(lastRowStart);
    }

    @Override
    public final long size() {
        return out.size();
    }

    @Override
    public final EncodedJson text() {
        return out.finish();
    }
}
