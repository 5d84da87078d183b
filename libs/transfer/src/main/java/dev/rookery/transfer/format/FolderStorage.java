package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Files in a folder. The caller has checked the folder against the allowed paths, so no link in it is followed. */
public final class FolderStorage implements FileStore {
    public static final String DRAFT_SUFFIX = ".dumping";

    private static final int SYNCS_AT_ONCE = 32;

    private final Path folder;
    private final String uri;

    public FolderStorage(Path folder) {
        this.folder = folder.toAbsolutePath();
        String written = this.folder.toUri().toString();
        uri = written.endsWith("/") ? written : written + "/";
    }

    @Override
    public void prepare() {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectory(folder, mode("rwxr-x---"));
            }
        } catch (NoSuchFileException e) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "The folder " + folder.getParent() + " does not exist.",
                    "Create it, or choose another place for the dump.",
                    e);
        } catch (IOException e) {
            throw RookeryException.io("create the folder", folder, e);
        }
    }

    @Override
    public Set<String> list() {
        if (!Files.exists(folder)) {
            return Set.of();
        }
        if (!Files.isDirectory(folder)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, folder + " is a file, and a dump is a folder.", "Name a folder.");
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.toUri().getPath())
                    .map(path -> path.substring(path.lastIndexOf('/', path.length() - 2) + 1))
                    .collect(Collectors.toSet());
        } catch (IOException e) {
            throw RookeryException.io("list", folder, e);
        }
    }

    @Override
    public InputStream open(String name) throws IOException {
        if (!Files.readAttributes(file(name), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .isRegularFile()) {
            throw new IOException("it is a link or a special file, and only regular ones are read");
        }
        return Files.newInputStream(file(name), LinkOption.NOFOLLOW_LINKS);
    }

    @Override
    public OutputStream draft(String name) throws IOException {
        return newFile(name + DRAFT_SUFFIX);
    }

    @Override
    public void create(String name, byte[] content) {
        try (OutputStream output = newFile(name)) {
            output.write(content);
        } catch (IOException e) {
            throw failure("write", name, e);
        }
    }

    /** Many at once, since the file system then commits them together. */
    @Override
    public void sync(Collection<String> names) {
        try (ExecutorService threads = Executors.newFixedThreadPool(SYNCS_AT_ONCE)) {
            names.stream()
                    .map(name -> CompletableFuture.runAsync(() -> force(file(name)), threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RookeryException known ? known : e;
        }
        force(folder);
    }

    @Override
    public void publish(String name) throws IOException {
        Files.move(file(name + DRAFT_SUFFIX), file(name), StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public boolean exists(String name) {
        return Files.exists(file(name), LinkOption.NOFOLLOW_LINKS);
    }

    @Override
    public Staged stage(String name, String owner) throws IOException {
        String hidden = ".rookery-" + owner;
        Path draft = file(hidden + DRAFT_SUFFIX);
        if (Files.isDirectory(file(name))) {
            throw new IOException("it is a folder");
        }
        if (!Files.isDirectory(folder)) {
            throw new IOException("its folder does not exist");
        }
        Files.deleteIfExists(draft);
        OutputStream output = draft(hidden);
        return new Staged() {
            @Override
            public OutputStream output() {
                return output;
            }

            @Override
            public void sync() {
                force(draft);
            }

            @Override
            public void publish(boolean overwrite) throws IOException {
                if (!overwrite) {
                    Files.move(draft, file(name));
                    return;
                }
                if (Files.isRegularFile(file(name))) {
                    Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(file(name)));
                }
                Files.move(draft, file(name), StandardCopyOption.ATOMIC_MOVE);
            }

            @Override
            public void close() throws IOException {
                try (output) {
                    Files.deleteIfExists(draft);
                }
            }
        };
    }

    @Override
    public long size(String name) {
        try {
            return Files.size(file(name));
        } catch (IOException e) {
            throw failure("read", name, e);
        }
    }

    @Override
    public void delete(String name) {
        try {
            Files.deleteIfExists(file(name));
        } catch (IOException e) {
            throw failure("delete", name, e);
        }
    }

    @Override
    public Optional<Path> localFolder() {
        return Optional.of(folder);
    }

    @Override
    public String toString() {
        return folder.toString();
    }

    /** The accounts come with the hashes of their passwords. */
    private OutputStream newFile(String name) throws IOException {
        return Channels.newOutputStream(Files.newByteChannel(
                file(name),
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
                mode(name.startsWith(FileNames.USERS) ? "rw-------" : "rw-r-----")));
    }

    private static void force(Path path) {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        } catch (IOException e) {
            throw RookeryException.io("write", path, e);
        }
    }

    /** By way of a URI, a name becomes UTF-8 on disk whatever the locale of this process. */
    private Path file(String name) {
        return Path.of(URI.create(uri + URLEncoder.encode(name, UTF_8).replace("+", "%20")));
    }

    private static FileAttribute<?> mode(String permissions) {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
    }
}
