package dev.rookery.transfer.format;

import java.util.Locale;

/** What export and import agree on about CSV files for people and spreadsheets. */
public final class Sheets {
    /** RFC 4180. The header and all text are quoted, so that a bare cell can stand for NULL. */
    public static final RowFormat FORMAT = new RowFormat(",", "\"", true, "", "\r\n");

    /** Put before text that a spreadsheet would run as a formula. */
    public static final char TEXT_MARK = '\'';

    private Sheets() {}

    public static boolean isSheet(String fileName) {
        return unpacked(fileName).toLowerCase(Locale.ROOT).endsWith(".csv");
    }

    /** The name less the suffix of its compression. */
    public static String unpacked(String fileName) {
        return fileName.substring(
                0,
                fileName.length() - Compression.Method.ofFile(fileName).suffix().length());
    }

    /** Text that has marks of its own before a formula gets one more, so that taking one off restores any text. */
    public static boolean needsTextMark(byte[] text, int from, int to) {
        int at = from;
        while (at < to && text[at] == TEXT_MARK) {
            at++;
        }
        return at < to && "=+-@\t\r".indexOf(text[at]) >= 0;
    }
}
