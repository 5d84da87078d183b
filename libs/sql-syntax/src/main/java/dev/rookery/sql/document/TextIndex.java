package dev.rookery.sql.document;

import dev.rookery.sql.script.Lines;

/** Turns offsets into UTF-8 text to lines and columns, in time that does not grow with the length of a line. */
public final class TextIndex {
    private static final int BLOCK = 64;

    /** What a column counts. */
    public enum Unit {
        CODE_POINT,
        UTF_16
    }

    private final byte[] text;
    private final Unit unit;
    private final int[] lineStarts;
    private final int[] unitsBeforeBlock;

    public TextIndex(byte[] text, Unit unit) {
        this.text = text;
        this.unit = unit;
        lineStarts = Lines.starts(text);
        unitsBeforeBlock = new int[text.length / BLOCK + 1];
        for (int block = 1; block < unitsBeforeBlock.length; block++) {
            unitsBeforeBlock[block] = unitsBeforeBlock[block - 1] + count((block - 1) * BLOCK, block * BLOCK);
        }
    }

    /** From 0. */
    public int line(int offset) {
        return Lines.indexOf(lineStarts, offset);
    }

    /** From 0. */
    public int column(int offset) {
        return unitsBefore(offset) - unitsBefore(lineStarts[line(offset)]);
    }

    /** The offset of a line and column from 0. One past the end of its line or of the text gives that end. */
    public int offset(int line, int column) {
        if (line >= lineStarts.length) {
            return text.length;
        }
        int at = lineStarts[Math.max(line, 0)];
        for (int units = 0; at < text.length && text[at] != '\n' && text[at] != '\r'; at++) {
            units += unitsOf(text[at]);
            if (units > column) {
                break;
            }
        }
        return at;
    }

    private int unitsBefore(int offset) {
        return unitsBeforeBlock[offset / BLOCK] + count(offset / BLOCK * BLOCK, offset);
    }

    private int count(int from, int to) {
        int units = 0;
        for (int at = from; at < to; at++) {
            units += unitsOf(text[at]);
        }
        return units;
    }

    private int unitsOf(byte b) {
        return (b & 0xC0) == 0x80 ? 0 : unit == Unit.UTF_16 && (b & 0xF8) == 0xF0 ? 2 : 1;
    }
}
