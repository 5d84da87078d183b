package dev.rookery.access;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The one check of every path that a caller names. Thread-safe. */
public final class PathGuard {
    private static final int MOST_LINKS = 40;

    private final Home home;
    private final SettingsStore settings;

    public PathGuard(Home home, SettingsStore settings) {
        this.home = home;
        this.settings = settings;
    }

    /**
     * Returns the real path, which is the one to open. The target need not exist.
     *
     * @throws RookeryException {@link ErrorCode#PATH_NOT_ALLOWED}, which names the folder to allow where one would do
     */
    public Path check(Path requested) {
        if (home.user().isPresent()) {
            return checkForTenant(requested);
        }
        Path target = realPath(requested);
        Path realHome = realPath(home.folder());
        if (target.startsWith(realHome) && !target.startsWith(realHome.resolve("sandboxes"))) {
            throw new RookeryException(
                    ErrorCode.PATH_NOT_ALLOWED,
                    requested + " is inside Rookery's home, which no tool can reach.",
                    "Use a folder outside " + home.folder() + ".");
        }
        if (isListed(target)) {
            return target;
        }
        Path folder = target;
        while (!Files.isDirectory(folder)) {
            folder = requireNonNull(folder.getParent());
        }
        // A mistyped path must not end in an offer to open the whole disk.
        boolean worthOffering = folder.getParent() != null;
        throw new RookeryException(new Failure(
                ErrorCode.PATH_NOT_ALLOWED,
                "%s%s is not under an allowed path."
                        .formatted(requested, target.equals(requested) ? "" : " (" + target + ")"),
                "Ask the user to run `rookery setup --addPaths=%s`.".formatted(worthOffering ? folder : "<dir>"),
                null,
                worthOffering ? folder.toString() : null));
    }

    /** One answer for every refusal, so that it tells nothing of what exists elsewhere or where a link leads. */
    private Path checkForTenant(Path requested) {
        RookeryException unresolved = null;
        try {
            Path target = realPath(requested);
            if (!target.startsWith(realPath(home.folder())) && isListed(target)) {
                return target;
            }
        } catch (RookeryException e) {
            unresolved = e;
        }
        throw new RookeryException(
                new Failure(
                        ErrorCode.PATH_NOT_ALLOWED,
                        requested + " is not under an allowed path.",
                        "Ask the administrator to allow its folder."),
                unresolved);
    }

    private boolean isListed(Path target) {
        return settings.get().allowedPaths().stream()
                .anyMatch(entry -> target.startsWith(realPath(UserPaths.absolute(entry))));
    }

    /** Resolves links and {@code ..} as the file system would, also where the end of the path does not exist yet. */
    public static Path realPath(Path path) {
        try {
            return realPath(path.toAbsolutePath(), 0);
        } catch (IOException e) {
            throw RookeryException.io("resolve", path, e);
        }
    }

    private static Path realPath(Path absolute, int linksFollowed) throws IOException {
        if (Files.exists(absolute)) {
            return absolute.toRealPath();
        }
        if (linksFollowed > MOST_LINKS) {
            throw new IOException("its symbolic links form a loop");
        }
        Path resolved = requireNonNull(absolute.getRoot());
        for (Path name : absolute) {
            Path next = resolved.resolve(name).normalize();
            // A dangling link is followed too: writing through it would create its target.
            resolved = Files.isSymbolicLink(next)
                    ? realPath(resolved.resolve(Files.readSymbolicLink(next)), linksFollowed + 1)
                    : next;
        }
        return resolved;
    }
}
