package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.Column;
import dev.rookery.tools.EncodedJson;
import dev.rookery.tools.PlainText;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jline.utils.WCWidth;

/** A bordered grid, as the mariadb client draws it. */
final class GridLayout implements TextLayout {
    private static final int BORDER_LINES = 3;

    private record Shown(String text, int width, boolean rightAligned) {}

    /** A row, with the column widths and the bytes beyond one per cell that the grid has up to it. */
    @SuppressWarnings("ArrayRecordComponent")
    private record Row(List<Shown> cells, int[] widths, long extraBytes) {}

    private final List<Column> columns;
    private final List<Row> rows = new ArrayList<>();
    private List<Shown> cells = new ArrayList<>();

    GridLayout(List<Column> columns) {
        this.columns = columns;
    }

    @Override
    public void cell(byte[] text, int offset, int length, boolean literal) {
        add(new String(text, offset, length, UTF_8));
    }

    @Override
    public void nullCell() {
        add("NULL");
    }

    @Override
    public void endRow() {
        int[] widths =
                rows.isEmpty() ? new int[cells.size()] : rows.getLast().widths().clone();
        long extraBytes = rows.isEmpty() ? 0 : rows.getLast().extraBytes();
        for (int i = 0; i < widths.length; i++) {
            widths[i] = Math.max(widths[i], cells.get(i).width());
            extraBytes +=
                    cells.get(i).text().getBytes(UTF_8).length - cells.get(i).width();
        }
        rows.add(new Row(cells, widths, extraBytes));
        cells = new ArrayList<>();
    }

    @Override
    public void removeLastRow() {
        rows.removeLast();
    }

    // One long value pads every line, so the size is that of the whole grid, not a sum of rows.
    @Override
    public long size() {
        long line = IntStream.of(rows.getLast().widths())
                        .mapToLong(width -> width + 3L)
                        .sum()
                + 2;
        return line * (rows.size() + BORDER_LINES) + rows.getLast().extraBytes();
    }

    @Override
    public EncodedJson text() {
        int[] widths = rows.getLast().widths();
        String border = IntStream.of(widths)
                .mapToObj(width -> "-".repeat(width + 2))
                .collect(Collectors.joining("+", "+", "+"));
        StringJoiner grid = new StringJoiner("\n")
                .add(border)
                .add(line(rows.getFirst(), widths))
                .add(border);
        rows.stream().skip(1).forEach(row -> grid.add(line(row, widths)));
        return PlainText.of((rows.size() > 1 ? grid.add(border) : grid).toString())
                .utf8();
    }

    private static String line(Row row, int[] widths) {
        StringJoiner line = new StringJoiner(" | ", "| ", " |");
        for (int i = 0; i < widths.length; i++) {
            Shown cell = row.cells().get(i);
            String padding = " ".repeat(widths[i] - cell.width());
            line.add(cell.rightAligned() ? padding + cell.text() : cell.text() + padding);
        }
        return line.toString();
    }

    private void add(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(character -> {
            int named = "\\\n\r\t\0".indexOf(character);
            if (named >= 0) {
                shown.append('\\').append("\\nrt0".charAt(named));
            } else if (Character.isISOControl(character)) {
                shown.append("\\x%02X".formatted(character));
            } else {
                shown.appendCodePoint(character);
            }
        });
        cells.add(new Shown(
                shown.toString(),
                shown.codePoints()
                        .map(character -> Math.max(0, WCWidth.wcwidth(character)))
                        .sum(),
                !rows.isEmpty() && columns.get(cells.size()).type().isNumeric()));
    }
}
