package dev.rookery.sql.script;

import java.nio.file.Path;

/** Decides which files a script may include. */
public interface IncludeResolver {
    /** Takes an absolute path and returns the real path to open, or throws a RookeryException. */
    Path resolve(Path requested);
}
