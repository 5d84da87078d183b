package dev.rookery.contracts.tool;

import java.nio.file.Path;

/**
 * An argument that is a path or a URL. The service reads it, since the call's options may change what it means.
 *
 * @param base the caller's working folder, from which the relative paths of the call start
 */
public record Location(String text, Path base) {
    /** As written by the user of this process. */
    public static Location of(String text) {
        return new Location(text, Path.of("").toAbsolutePath());
    }
}
