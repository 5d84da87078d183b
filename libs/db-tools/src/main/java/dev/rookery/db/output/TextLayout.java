package dev.rookery.db.output;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One way of setting rows as text. It keeps the rows of one result set; the first is the header. */
sealed interface TextLayout permits GridLayout, MarkdownLayout, CsvLayout {
    /** {@code text} is null for NULL. {@code literal}: a number, a time or hex, rather than someone's words. */
    record Cell(@Nullable String text, boolean literal, boolean numeric) {}

    void add(List<Cell> row);

    void removeLast();

    /** Of the text as it would be now, in UTF-8. */
    long size();

    String text();
}
