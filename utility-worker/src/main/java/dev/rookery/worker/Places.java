package dev.rookery.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.PathGuard;
import dev.rookery.access.UserPaths;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Location;
import dev.rookery.transfer.format.FileStore;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.imports.InputFile;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the locations that a task names into storage, if the operator allows them. */
final class Places {
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]*)://.*", Pattern.DOTALL);

    private final PathGuard paths;

    record File(FileStore store, String name) {}

    Places(PathGuard paths) {
        this.paths = paths;
    }

    FileStore folder(Location location) {
        return new FolderStorage(path(location));
    }

    File file(Location location) {
        return file(path(location));
    }

    /** The checks are made now. A file that is missing is for the task to report. */
    Supplier<List<InputFile>> inputs(Location location) {
        Path typed = typed(location);
        String name = String.valueOf(typed.getFileName());
        if (!InputFile.isPattern(name) || Files.exists(typed)) {
            InputFile one = input(typed);
            return () -> List.of(one);
        }
        Path folder = paths.check(requireNonNull(typed.getParent()));
        FileStore store = new FolderStorage(folder);
        List<InputFile> matches = InputFile.matching(name, store.list()).stream()
                .map(match -> input(folder.resolve(match)))
                .toList();
        return () -> InputFile.requireSome(matches, store, name);
    }

    /** The real path, under an allowed one. */
    Path path(Location location) {
        return paths.check(typed(location));
    }

    private InputFile input(Path typed) {
        File real = file(paths.check(typed));
        return new InputFile(real.store(), real.name(), String.valueOf(typed.getFileName()));
    }

    private static File file(Path real) {
        if (Files.isDirectory(real)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    real + " is a folder.",
                    "Name a file; an import also takes folder/*.csv.");
        }
        return new File(new FolderStorage(requireNonNull(real.getParent())), String.valueOf(real.getFileName()));
    }

    private static Path typed(Location location) {
        Matcher url = SCHEME.matcher(location.text());
        if (url.matches() && !url.group(1).equalsIgnoreCase("file")) {
            // The rest of such a URL may be a token, so it is not repeated.
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "Rookery reads and writes only local files, not at " + url.group(1) + ":// locations.",
                    "Name a path.");
        }
        try {
            String path = url.matches()
                    ? URLDecoder.decode(
                            location.text().substring("file://".length()).replace("+", "%2B"), UTF_8)
                    : location.text();
            return path.startsWith("~")
                    ? UserPaths.absolute(path)
                    : location.base().resolve(path);
        } catch (IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"" + location.text() + "\" is neither a path nor a file:// URL.",
                    "Name a path.",
                    e);
        }
    }
}
