package dev.rookery.db.output;

import dev.rookery.engines.Column;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns values into the cells of a text layout. */
final class TextRows extends RowSetWriter {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final Pattern SIGNED_DIGITS = Pattern.compile("-?[\\d.:]+");

    private final TextLayout layout;
    private List<TextLayout.Cell> row = new ArrayList<>();

    TextRows(List<Column> columns, ResultEncoder.Options options, ReplyCaps caps, TextLayout layout) {
        super(columns, options, caps);
        this.layout = layout;
        layout.add(columns.stream()
                .map(column -> new TextLayout.Cell(column.label(), false, false))
                .toList());
    }

    @Override
    public void nullValue() {
        add(null, true);
    }

    @Override
    public void integer(long value) {
        add(Long.toString(value), true);
    }

    @Override
    public void unsigned(long bits) {
        add(Long.toUnsignedString(bits), true);
    }

    @Override
    public void bits(long value, int byteCount) {
        String digits = HEX.toHexDigits(value);
        int needed = Math.max(byteCount, (Long.SIZE - Long.numberOfLeadingZeros(value) + 7) / 8);
        add("0x" + digits.substring(digits.length() - 2 * needed), true);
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
    public void text(byte[] bytes, int offset, int length) {
        String text = fits(length) ? decode(bytes, offset, length) : "";
        // SQLite lets any text into a column of any type, so the type alone does not make it a number.
        add(
                text,
                (type() == Column.Type.DECIMAL || type() == Column.Type.TIME)
                        && SIGNED_DIGITS.matcher(text).matches());
    }

    @Override
    public void binary(byte[] bytes, int offset, int length) {
        add(fits(2L * length) ? "0x" + HEX.formatHex(bytes, offset, offset + length) : "", true);
    }

    @Override
    void openRow() {
        row = new ArrayList<>();
    }

    @Override
    long closeRow() {
        layout.add(row);
        return layout.size();
    }

    @Override
    void dropRow() {
        layout.removeLast();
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
        return new RowSet(null, null, layout.text(), rowCount(), metadata, hasMorePages, truncated, note);
    }

    private Column.Type type() {
        return columns().get(row.size()).type();
    }

    private void add(@Nullable String text, boolean literal) {
        row.add(new TextLayout.Cell(text, literal, type().isNumeric()));
    }
}
