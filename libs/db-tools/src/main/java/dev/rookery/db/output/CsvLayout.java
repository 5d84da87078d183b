package dev.rookery.db.output;

/** RFC 4180, for spreadsheets: NULL is empty, an empty string is quoted, and no text can start a formula. */
final class CsvLayout extends LineLayout {
    @Override
    public void cell(byte[] text, int offset, int length, boolean literal) {
        nullCell();
        int end = offset + length;
        boolean quoted = length == 0;
        for (int at = offset; at < end; at++) {
            quoted |= text[at] == '"' || text[at] == ',' || text[at] == '\r' || text[at] == '\n';
        }
        if (quoted) {
            out.write('"');
        }
        if (!literal && length > 0 && "=+-@\t\r".indexOf(text[offset]) >= 0) {
            out.write('\'');
        }
        int copied = offset;
        for (int at = quoted ? offset : end; at < end; at++) {
            if (text[at] == '"') {
                // The quote goes out twice: at the end of this run, and at the start of the next.
                out.write(text, copied, at + 1 - copied);
                copied = at;
            }
        }
        out.write(text, copied, end - copied);
        if (quoted) {
            out.write('"');
        }
    }

    @Override
    public void nullCell() {
        if (!startCell()) {
            out.write(',');
        }
    }

    @Override
    void endLine(boolean header, int cellCount) {
        out.write("\r\n");
    }
}
