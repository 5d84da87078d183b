package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.Column;
import dev.rookery.engines.RowSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes the rows of one result set for as long as they fit the page and the caps. A row is kept whole or not at all. */
abstract sealed class RowSetWriter implements RowSink permits JsonRows, TextRows {
    private final List<Column> columns;
    private final ResultEncoder.Options options;
    private final ReplyCaps caps;
    private int rowCount;
    private boolean moreRows;
    private boolean rowTooLarge;
    private @Nullable String cut;
    private boolean damagedText;

    RowSetWriter(List<Column> columns, ResultEncoder.Options options, ReplyCaps caps) {
        this.columns = columns;
        this.options = options;
        this.caps = caps;
    }

    abstract void openRow();

    /** Returns the size of the output with this row in it. */
    abstract long closeRow();

    abstract void dropRow();

    /** The size of the output with the kept rows only. */
    abstract long keptBytes();

    abstract RowSet rowSet(
            @Nullable List<RowSet.ColumnMetadata> metadata,
            @Nullable Boolean hasMorePages,
            @Nullable Boolean truncated,
            @Nullable String note);

    @Override
    public final boolean startRow(int leastBytes) {
        if (moreRows || (options.pageSize() != null && rowCount >= options.pageSize())) {
            moreRows = true;
        } else if (rowCount >= caps.rows()) {
            cutWith(caps.cutByRows());
        } else if (keptBytes() + leastBytes > caps.bytesLeft()) {
            cutWith(caps.cutByBytes());
        } else {
            openRow();
        }
        return !moreRows;
    }

    @Override
    public final void endRow() {
        if (closeRow() > caps.bytesLeft() || rowTooLarge) {
            dropRow();
            cutWith(caps.cutByBytes());
        } else {
            rowCount++;
        }
    }

    /** False for a value that cannot fit, which then need not be written: its row will be dropped. */
    final boolean fits(long valueBytes) {
        rowTooLarge |= valueBytes > caps.bytesLeft();
        return !rowTooLarge;
    }

    /** For bytes that are not valid UTF-8, which the result then notes. */
    final String repaired(byte[] bytes, int offset, int length) {
        damagedText = true;
        return new String(bytes, offset, length, UTF_8);
    }

    final List<Column> columns() {
        return columns;
    }

    /** Null if there are none. */
    final @Nullable List<String> maskedColumns(Supplier<List<String>> labels) {
        List<String> masked = new ArrayList<>(0);
        List<String> all = List.of();
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).flags().contains(Column.Flag.MASKED)) {
                all = all.isEmpty() ? labels.get() : all;
                masked.add(all.get(i));
            }
        }
        return masked.isEmpty() ? null : masked;
    }

    final int rowCount() {
        return rowCount;
    }

    final RowSet finish() {
        caps.spend(keptBytes());
        String damage = "Some text is not valid UTF-8 and shows U+FFFD in its place; HEX() gives its bytes.";
        return rowSet(
                options.columnMetadata()
                        ? columns.stream()
                                .map(column -> new RowSet.ColumnMetadata(column.type(), column.flags()))
                                .toList()
                        : null,
                options.pageSize() == null ? null : moreRows,
                cut == null ? null : true,
                !damagedText ? cut : cut == null ? damage : cut + " " + damage);
    }

    private void cutWith(String reason) {
        moreRows = true;
        cut = reason;
    }
}
