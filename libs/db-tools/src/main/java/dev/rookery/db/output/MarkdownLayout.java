package dev.rookery.db.output;

/** A pipe table, without the padding that would cost a tenth of its size. */
final class MarkdownLayout extends LineLayout {
    @Override
    public void cell(byte[] text, int offset, int length, boolean literal) {
        startCell();
        out.write('|');
        int end = offset + length;
        int copied = offset;
        for (int at = literal ? end : offset; at < end; at++) {
            byte next = text[at];
            if (next == '|' || next == '\\' || (next == '<' && at + 1 < end && startsTag(text[at + 1]))) {
                out.write(text, copied, at - copied);
                out.write('\\');
                copied = at;
            } else if (next == '\n' || next == '\r') {
                out.write(text, copied, at - copied);
                out.write(next == '\r' && at + 1 < end && text[at + 1] == '\n' ? "" : "<br>");
                copied = at + 1;
            }
        }
        out.write(text, copied, end - copied);
    }

    @Override
    public void nullCell() {
        startCell();
        out.write("|NULL");
    }

    @Override
    void endLine(boolean header, int cellCount) {
        out.write(header ? "|\n" + "|---".repeat(cellCount) + "|\n" : "|\n");
    }

    private static boolean startsTag(byte next) {
        return next == '/' || next == '!' || (next > 0 && Character.isLetter(next));
    }
}
