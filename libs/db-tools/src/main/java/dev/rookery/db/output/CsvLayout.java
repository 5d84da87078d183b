package dev.rookery.db.output;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** RFC 4180, for spreadsheets: NULL is empty, an empty string is quoted, and no text can start a formula. */
final class CsvLayout extends LineLayout implements TextLayout {
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]|^$");

    @Override
    public void add(List<Cell> row) {
        addLine(row.stream().map(CsvLayout::field).collect(Collectors.joining(",", "", "\r\n")));
    }

    private static String field(Cell cell) {
        String text = cell.text();
        if (text == null) {
            return "";
        }
        if (!cell.literal() && !text.isEmpty() && "=+-@\t\r".indexOf(text.charAt(0)) >= 0) {
            text = "'" + text;
        }
        return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
