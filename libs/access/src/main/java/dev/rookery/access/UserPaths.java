package dev.rookery.access;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Paths as people type them. */
public final class UserPaths {
    private UserPaths() {}

    /** Expands {@code ~} and starts a relative path at the working folder. Leaves {@code ..} for the file system. */
    public static Path absolute(String typed) {
        try {
            if (typed.equals("~") || typed.startsWith("~/")) {
                String userHome = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
                return Path.of(userHome, typed.substring(1));
            }
            return Path.of(typed).toAbsolutePath();
        } catch (InvalidPathException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "The path is not valid: " + e.getReason(), "Correct the path.", e);
        }
    }
}
