package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** The lines of a layout in which each row stands by itself. */
abstract class LineLayout {
    private final List<String> lines = new ArrayList<>();
    private long size;

    final void addLine(String line) {
        lines.add(line);
        size += line.getBytes(UTF_8).length;
    }

    final boolean isEmpty() {
        return lines.isEmpty();
    }

    public final void removeLast() {
        size -= lines.removeLast().getBytes(UTF_8).length;
    }

    public final long size() {
        return size;
    }

    public final String text() {
        return String.join("", lines);
    }
}
