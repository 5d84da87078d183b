package dev.rookery.sql.script;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a script.
 *
 * @param index counts pieces from 0; a comment between statements is a piece, and included statements share one index
 * @param sql the script's own bytes, without the delimiter
 * @param line where it starts in the script, from 1; for an included statement, the line of the directive
 * @param source where it starts in an included file
 */
@SuppressWarnings("ArrayRecordComponent") // A statement may be very large, and is never copied or compared.
public record ScriptStatement(
        long index, byte[] sql, long line, @Nullable Source source) {
    public record Source(Path file, long line) {}
}
