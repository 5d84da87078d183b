package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.contracts.ByteScan;

/** A pipe table, without the padding that would cost a tenth of its size. */
final class MarkdownLayout extends LineLayout {
    private static final byte[] NULL = "|NULL".getBytes(US_ASCII);

    @Override
    public void cell(byte[] text, int offset, int length, boolean literal) {
        startCell();
        out.write('|');
        int end = offset + length;
        int copied = offset;
        for (int at = literal ? end : nextMark(text, offset, end); at < end; at = nextMark(text, at + 1, end)) {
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
        out.write(NULL, 0, NULL.length);
    }

    @Override
    void endLine(boolean header, int cellCount) {
        if (header) {
            out.write("|\n" + "|---".repeat(cellCount));
        }
        out.write('|');
        out.write('\n');
    }

    private static int nextMark(byte[] text, int from, int to) {
        return ByteScan.nextControlOr('|', '\\', '<', text, from, to);
    }

    private static boolean startsTag(byte next) {
        return next == '/' || next == '!' || (next > 0 && Character.isLetter(next));
    }
}
