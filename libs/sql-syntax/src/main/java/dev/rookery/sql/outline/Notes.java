package dev.rookery.sql.outline;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.document.SourceText;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** What the outline could not apply. Only the first notes are kept, so that junk does not make a huge answer. */
final class Notes {
    private static final int MAX_NOTES = 1000;

    private final SourceText source;
    private final List<Outline.Note> notes = new ArrayList<>();

    Notes(SourceText source) {
        this.source = source;
    }

    /** Returns {@code applied}. */
    boolean add(String kind, boolean applied, int offset, Supplier<String> message) {
        if (notes.size() < MAX_NOTES) {
            notes.add(new Outline.Note(kind, applied, source.position(offset), message.get()));
        }
        return applied;
    }

    List<Outline.Note> list() {
        return notes;
    }
}
