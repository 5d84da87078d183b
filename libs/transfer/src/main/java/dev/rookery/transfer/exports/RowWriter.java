package dev.rookery.transfer.exports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.masking.value.Shapes;
import dev.rookery.masking.value.Taint;
import dev.rookery.transfer.exports.ExportedColumns.Field;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowEncoder;
import dev.rookery.transfer.format.RowEncoder.Encoding;
import dev.rookery.transfer.format.Sheets;
import dev.rookery.transfer.option.ExportOptions;
import dev.rookery.transfer.server.RowText;
import java.util.List;

/** Writes the rows of an export's query as the text of its file. */
final class RowWriter extends RowText {
    private static final byte[] TEXT_MARK = {Sheets.TEXT_MARK};

    private final boolean sheet;
    private final boolean[] guarded;
    private final Taint[] taints;
    private boolean atFirstPiece;
    private int nulls;
    private long marked;

    RowWriter(List<Field> fields, ExportOptions options, DataSink sink) {
        super(fields.stream().map(Field::encoding).toArray(Encoding[]::new), new RowEncoder(options.format(), sink));
        sheet = options.sheet();
        taints = fields.stream().map(Field::taint).toArray(Taint[]::new);
        guarded = new boolean[encodings.length];
        for (int i = 0; i < guarded.length; i++) {
            guarded[i] = options.escapeFormulas() && fields.get(i).isText();
        }
    }

    void header(List<byte[]> names, boolean escapeFormulas) {
        for (int column = 0; column < names.size(); column++) {
            byte[] name = names.get(column);
            separate(column);
            out.enclose(Encoding.TEXT);
            if (escapeFormulas && Sheets.needsTextMark(name, 0, name.length)) {
                out.piece(Encoding.TEXT, TEXT_MARK, 0, 1);
            }
            out.piece(Encoding.TEXT, name, 0, name.length);
            out.enclose(Encoding.TEXT);
        }
        out.endRow();
    }

    /** Returns how many values were marked as text. */
    long finish() {
        out.finish();
        return marked;
    }

    @Override
    protected void nullValue(int column) {
        separate(column);
        // A row of empty cells would be taken for a blank one, so its last cell says NULL.
        if (!sheet || ++nulls == encodings.length) {
            out.nullValue();
        }
    }

    @Override
    protected void startValue(int column) {
        super.startValue(column);
        atFirstPiece = true;
    }

    @Override
    protected void piece(int column, byte[] bytes, int offset, int length) {
        if (taints[column].isClear()) {
            write(column, bytes, offset, length);
        } else {
            byte[] shape = Shapes.of(new String(bytes, offset, length, UTF_8), taints[column])
                    .getBytes(UTF_8);
            write(column, shape, 0, shape.length);
        }
    }

    private void write(int column, byte[] bytes, int offset, int length) {
        if (guarded[column] && atFirstPiece && Sheets.needsTextMark(bytes, offset, offset + length)) {
            out.piece(Encoding.TEXT, TEXT_MARK, 0, 1);
            marked++;
        }
        atFirstPiece = false;
        out.piece(encodings[column], bytes, offset, length);
    }

    @Override
    protected void endRow() {
        nulls = 0;
        out.endRow();
    }
}
