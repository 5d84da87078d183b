package dev.rookery.migrator.steps;

import dev.rookery.access.PathGuard;
import dev.rookery.access.UserPaths;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.config.Key;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** The folders that a caller names. */
public final class Places {
    /** Folders in {@code out} that the migration empties as it goes. */
    static final String WORK = "work";

    static final String DEFINITIONS = "definitions";

    private Places() {}

    /** A real path inside the migrator's home. */
    public static Path out(Path home, String given) {
        Path out = resolve(home, given);
        if (!isArtifact(home, out)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "`out` must be a folder inside %s, other than config, and %s is not.".formatted(home, given),
                    "Give a relative path such as artifacts/first, or leave it out.");
        }
        return out;
    }

    /** Where the mode keeps a dump, if it does. Outside the migrator's home, it must be under an allowed path. */
    public static Optional<Path> dump(Order order, PathGuard paths) {
        Mode mode = order.config().mode();
        if (mode != Mode.STAGED && mode != Mode.INPLACE && mode != Mode.REPLACE_SLAVE) {
            return Optional.empty();
        }
        Key key = mode == Mode.STAGED ? Key.STAGED_DUMP_DIR : Key.INPLACE_BACKUP_DIR;
        Path folder = order.config().has(key)
                ? resolve(order.home(), order.config().text(key))
                : order.out().resolve(mode == Mode.STAGED ? "dumps" : "backup");
        Path out = order.out();
        if (out.startsWith(folder)
                || folder.startsWith(out.resolve(WORK))
                || folder.startsWith(out.resolve(DEFINITIONS))) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "%s is %s, where the migration writes and removes files of its own.".formatted(key, folder),
                    "Give the dump a folder to itself. Nothing was written.");
        }
        return Optional.of(isArtifact(order.home(), folder) ? folder : paths.check(folder));
    }

    private static boolean isArtifact(Path home, Path folder) {
        Path real = PathGuard.realPath(home);
        return folder.startsWith(real) && !folder.equals(real) && !folder.startsWith(real.resolve("config"));
    }

    private static Path resolve(Path home, String given) {
        try {
            return PathGuard.realPath(given.startsWith("~") ? UserPaths.absolute(given) : home.resolve(given));
        } catch (InvalidPathException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "That is no path: " + e.getReason() + ".", "Name a folder.", e);
        }
    }
}
