package dev.rookery.transfer.server;

import dev.rookery.transfer.format.RowEncoder;
import dev.rookery.transfer.format.RowEncoder.Encoding;

/** Writes the rows of a query as the text of a data file. */
public class RowText extends ValueReader {
    protected final Encoding[] encodings;
    protected final RowEncoder out;

    public RowText(Encoding[] encodings, RowEncoder out) {
        this.encodings = encodings;
        this.out = out;
    }

    @Override
    protected void nullValue(int column) {
        separate(column);
        out.nullValue();
    }

    @Override
    protected void startValue(int column) {
        separate(column);
        out.enclose(encodings[column]);
    }

    @Override
    protected void piece(int column, byte[] bytes, int offset, int length) {
        out.piece(encodings[column], bytes, offset, length);
    }

    @Override
    protected void endValue(int column) {
        out.enclose(encodings[column]);
    }

    @Override
    protected void endRow() {
        out.endRow();
    }

    protected final void separate(int column) {
        if (column > 0) {
            out.endField();
        }
    }
}
