package dev.rookery.db.output;

import dev.rookery.tools.EncodedJson;

/** One way of setting rows as text. It keeps the rows of one result set; the first is the header. */
interface TextLayout {
    /** Valid UTF-8, only lent. {@code literal}: a number, a time or hex, rather than someone's words. */
    void cell(byte[] text, int offset, int length, boolean literal);

    void nullCell();

    void endRow();

    void removeLastRow();

    /** Of the text as it would be now, in UTF-8. */
    long size();

    EncodedJson text();
}
