package dev.rookery.db.output;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A pipe table. */
final class MarkdownLayout extends LineLayout implements TextLayout {
    private static final Pattern SPECIAL = Pattern.compile("[\\\\|]|<(?=[A-Za-z/!])");
    private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");

    @Override
    public void add(List<Cell> row) {
        String line = row.stream().map(MarkdownLayout::escape).collect(Collectors.joining(" | ", "| ", " |\n"));
        addLine(isEmpty() ? line + "| --- ".repeat(row.size()) + "|\n" : line);
    }

    private static String escape(Cell cell) {
        return cell.text() == null
                ? "NULL"
                : LINE_BREAK
                        .matcher(SPECIAL.matcher(cell.text()).replaceAll("\\\\$0"))
                        .replaceAll("<br>");
    }
}
