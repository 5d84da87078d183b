package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ByteScan;
import dev.rookery.engines.Column;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;

/** Turns values into the cells of a text layout. */
final class TextRows extends RowSetWriter {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern NEGATIVE = Pattern.compile("-[\\d.:]+");
    private static final int LONGEST_INTEGER = Long.toString(Long.MIN_VALUE).length();

    private final TextLayout layout;
    private final byte[] digits = new byte[LONGEST_INTEGER];
    private byte[] hex = new byte[0];
    private int column;

    TextRows(List<Column> columns, ResultEncoder.Options options, ReplyCaps caps, TextLayout layout) {
        super(columns, options, caps);
        this.layout = layout;
        columns.forEach(each -> add(each.label(), false));
        layout.endRow();
    }

    @Override
    public void nullValue() {
        column++;
        layout.nullCell();
    }

    @Override
    public void bool(boolean value) {
        add(Boolean.toString(value), true);
    }

    @Override
    public void integer(long value) {
        layout.cell(digits, 0, NumberOutput.outputLong(value, digits, 0), true);
        column++;
    }

    @Override
    public void integerDigits(byte[] ascii) {
        realDigits(ascii);
    }

    @Override
    public void unsigned(long bits) {
        add(Long.toUnsignedString(bits), true);
    }

    @Override
    public void bits(long value, int byteCount) {
        String all = HEX.toHexDigits(value);
        int needed = Math.max(byteCount, (Long.SIZE - Long.numberOfLeadingZeros(value) + 7) / 8);
        add("0x" + all.substring(all.length() - 2 * needed), true);
    }

    @Override
    public void real(float value) {
        add(Float.toString(value), true);
    }

    @Override
    public void real(double value) {
        add(Double.toString(value), true);
    }

    @Override
    public void realDigits(byte[] ascii) {
        layout.cell(ascii, 0, ascii.length, true);
        column++;
    }

    @Override
    public void text(byte[] bytes, int offset, int length) {
        if (!fits(length)) {
            nullValue();
        } else if (ByteScan.isUtf8(bytes, offset, offset + length)) {
            layout.cell(bytes, offset, length, isNegativeQuantity(bytes, offset, length));
            column++;
        } else {
            add(repaired(bytes, offset, length), false);
        }
    }

    @Override
    public void binary(byte[] bytes, int offset, int length) {
        add(fits(2L * length) ? "0x" + HEX.formatHex(bytes, offset, offset + length) : "", true);
    }

    @Override
    public void hexDigits(byte[] ascii, int offset, int length) {
        int size = 2 + (fits(length) ? length : 0);
        byte[] cell = size > hex.length ? new byte[size] : hex;
        hex = cell;
        System.arraycopy(ascii, offset, cell, 2, size - 2);
        for (int i = 2; i < size; i++) {
            // Upper case, without a branch, so that the JIT does many at once. Only a letter has the bit 0x40.
            cell[i] = (byte) (cell[i] & ~((cell[i] & 0x40) >> 1));
        }
        cell[0] = '0';
        cell[1] = 'x';
        layout.cell(cell, 0, size, true);
        column++;
    }

    @Override
    void openRow() {
        column = 0;
    }

    @Override
    long closeRow() {
        layout.endRow();
        return layout.size();
    }

    @Override
    void dropRow() {
        layout.removeLastRow();
    }

    @Override
    long keptBytes() {
        return layout.size();
    }

    @Override
    RowSet rowSet(
            @Nullable List<RowSet.ColumnMetadata> metadata,
            @Nullable Boolean hasMorePages,
            @Nullable Boolean truncated,
            @Nullable String note) {
        return new RowSet(
                null,
                null,
                layout.text().asString(),
                rowCount(),
                metadata,
                maskedColumns(() -> columns().stream().map(Column::label).toList()),
                hasMorePages,
                truncated,
                note,
                rowCount());
    }

    // SQLite lets any text into a column of any type, so the type alone does not make it a number.
    private boolean isNegativeQuantity(byte[] bytes, int offset, int length) {
        if (length == 0 || bytes[offset] != '-') {
            return false;
        }
        Column.Type type = columns().get(column).type();
        return (type.isNumeric() || type == Column.Type.TIME)
                && NEGATIVE.matcher(new String(bytes, offset, length, US_ASCII)).matches();
    }

    private void add(String text, boolean literal) {
        byte[] bytes = text.getBytes(UTF_8);
        layout.cell(bytes, 0, bytes.length, literal);
        column++;
    }
}
