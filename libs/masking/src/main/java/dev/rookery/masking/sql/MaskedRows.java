package dev.rookery.masking.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.RowSink;
import dev.rookery.masking.value.Shapes;
import dev.rookery.masking.value.Taint;

/** Changes the protected values of each row on their way to a sink, and passes the others on untouched. */
final class MaskedRows implements RowSink {
    private static final byte[] FULL = Shapes.FULL.getBytes(UTF_8);

    private final RowSink out;
    private final Taint[] taints;
    private final boolean plan;
    private byte[] shown = new byte[0];
    private int column;

    /** @param plan its text is kept but for the literals in it */
    MaskedRows(RowSink out, Taint[] taints, boolean plan) {
        this.out = out;
        this.taints = taints;
        this.plan = plan;
    }

    // The row's true size would decide where the reply is cut, and a caller can make it depend on a value.
    @Override
    public boolean startRow(int leastBytes) {
        column = 0;
        return out.startRow(0);
    }

    @Override
    public void nullValue() {
        Taint taint = taints[column++];
        if (taint.isClear() || taint.level() == Taint.Level.BARE) {
            out.nullValue();
        } else {
            hide();
        }
    }

    @Override
    public void bool(boolean value) {
        if (passes()) {
            out.bool(value);
        } else {
            hide();
        }
    }

    @Override
    public void integer(long value) {
        if (passes()) {
            out.integer(value);
        } else {
            shape(Long.toString(value));
        }
    }

    @Override
    public void unsigned(long bits) {
        if (passes()) {
            out.unsigned(bits);
        } else {
            shape(Long.toUnsignedString(bits));
        }
    }

    @Override
    public void bits(long value, int byteCount) {
        if (passes()) {
            out.bits(value, byteCount);
        } else {
            hide();
        }
    }

    @Override
    public void real(float value) {
        if (passes()) {
            out.real(value);
        } else {
            shape(Float.toString(value));
        }
    }

    @Override
    public void real(double value) {
        if (passes()) {
            out.real(value);
        } else {
            shape(Double.toString(value));
        }
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (!passes()) {
            shape(bytes, offset, length);
        } else if (plan) {
            show(PlanText.withoutLiterals(new String(bytes, offset, length, UTF_8)));
        } else {
            out.text(bytes, offset, length);
        }
    }

    @Override
    public void textOrBinary(byte[] bytes, int offset, int length) {
        if (taints[column].isClear() && !plan) {
            column++;
            out.textOrBinary(bytes, offset, length);
        } else {
            RowSink.super.textOrBinary(bytes, offset, length);
        }
    }

    @Override
    public void binary(byte[] bytes, int offset, int length) {
        if (passes() && !plan) {
            out.binary(bytes, offset, length);
        } else if (length == 0 && taints[column - 1].level() == Taint.Level.BARE) {
            show("");
        } else {
            hide();
        }
    }

    @Override
    public void endRow() {
        out.endRow();
    }

    /** Moves on to the next column, and tells whether it is clear. */
    private boolean passes() {
        return taints[column++].isClear();
    }

    private void shape(byte[] bytes, int offset, int length) {
        if (shown.length < Shapes.room(length)) {
            shown = new byte[2 * Shapes.room(length)];
        }
        out.text(shown, 0, Shapes.write(bytes, offset, offset + length, taints[column - 1], shown));
    }

    private void shape(String value) {
        show(Shapes.of(value, taints[column - 1]));
    }

    private void show(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        out.text(bytes, 0, bytes.length);
    }

    private void hide() {
        out.text(FULL, 0, FULL.length);
    }
}
