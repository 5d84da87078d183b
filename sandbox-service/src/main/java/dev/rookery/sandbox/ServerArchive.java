package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Unpacks a .tar.gz so that nothing in it can write or point outside its tree. */
final class ServerArchive {
    private static final long MOST_BYTES = 16L << 30;
    private static final int MOST_ENTRIES = 200_000;
    private static final int ANY_EXECUTE_BIT = 0111;

    private final Path root;
    /** Made last, so that no file is ever written through a link. */
    private final Map<Path, Path> links = new LinkedHashMap<>();

    private ServerArchive(Path root) {
        this.root = root;
    }

    /** Unpacks into a new folder and returns the tree: the archive's single top folder, if it has one. */
    static Path extract(Path archive, Path folder, Cancellation cancellation) throws IOException {
        ServerArchive unpacking =
                new ServerArchive(Files.createDirectory(folder).toRealPath());
        try (InputStream file = Files.newInputStream(archive);
                TarArchiveInputStream tar =
                        new TarArchiveInputStream(new GZIPInputStream(file, 1 << 16), UTF_8.name())) {
            long bytes = 0;
            int entries = 0;
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                cancellation.throwIfCancelled();
                bytes += entry.getRealSize();
                if (bytes > MOST_BYTES || ++entries > MOST_ENTRIES) {
                    throw refused(entry.getName(), "takes it past 16 GiB or 200,000 entries");
                }
                unpacking.add(entry, tar);
            }
        }
        return unpacking.finish();
    }

    private void add(TarArchiveEntry entry, InputStream content) throws IOException {
        Path target = inside(entry.getName());
        if (entry.isDirectory()) {
            Files.createDirectories(target);
            return;
        }
        Files.createDirectories(requireNonNull(target.getParent()));
        if (entry.isSymbolicLink()) {
            links.put(target, Path.of(entry.getLinkName()));
        } else if (entry.isLink()) {
            Files.createLink(target, inside(entry.getLinkName()));
        } else if (entry.isCharacterDevice() || entry.isBlockDevice() || entry.isFIFO()) {
            throw refused(entry.getName(), "is a device or a pipe");
        } else {
            Files.copy(content, target, StandardCopyOption.REPLACE_EXISTING);
            Folders.restrict(target, (entry.getMode() & ANY_EXECUTE_BIT) == 0 ? "rw-r--r--" : "rwxr-xr-x");
        }
    }

    private Path inside(String name) {
        Path target = root.resolve(name).normalize();
        if (List.of(name.split("[/\\\\]")).contains("..") || Path.of(name).isAbsolute() || !target.startsWith(root)) {
            throw refused(name, "lies outside the archive's tree");
        }
        return target;
    }

    private Path finish() throws IOException {
        List<Path> top = Folders.children(root);
        boolean singleTop = top.size() == 1
                && Files.isDirectory(top.getFirst())
                && links.keySet().stream().allMatch(link -> link.startsWith(top.getFirst()));
        Path tree = singleTop ? top.getFirst() : root;
        // The folder of every link exists already, so no link can come to lie behind another.
        for (Map.Entry<Path, Path> link : links.entrySet()) {
            Path fromTree = tree.relativize(requireNonNull(link.getKey().getParent()))
                    .resolve(link.getValue())
                    .normalize();
            if (fromTree.getRoot() != null || fromTree.startsWith("..")) {
                throw leaves(link.getKey());
            }
            Files.createSymbolicLink(link.getKey(), link.getValue());
        }
        // Through other links, one may still lead out. Of one that leads nowhere, that cannot be told.
        for (Path link : links.keySet()) {
            if (!Files.exists(link)) {
                Files.delete(link);
            } else if (!link.toRealPath().startsWith(tree)) {
                throw leaves(link);
            }
        }
        return tree;
    }

    private RookeryException leaves(Path link) {
        return refused(root.relativize(link).toString(), "is a link that leaves the archive's tree");
    }

    private static RookeryException refused(String name, String reason) {
        return new RookeryException(
                ErrorCode.IO_FAILED,
                "The server archive was refused: its entry `%s` %s.".formatted(name, reason),
                "Choose another version, or install a server and put it on PATH.");
    }
}
