package dev.rookery.bench;

import java.nio.file.Path;

/** One group of figures. It prints them as Markdown, and checks the answers that it times. */
interface Section {
    /** {@code scratch} is an empty folder, deleted afterwards. */
    void run(Path scratch) throws Exception;
}
