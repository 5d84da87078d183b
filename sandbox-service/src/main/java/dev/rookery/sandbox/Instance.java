package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Disk;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.processes.Processes;
import dev.rookery.processes.SandboxFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The files of one sandbox. */
record Instance(SandboxFolder folder) {
    /** A Unix socket's path may have 103 bytes on macOS and 107 on Linux. */
    private static final int LONGEST_SOCKET = 100;

    private static final String SOCKET = "mysqld.sock";

    /** @param base a real path, so that a sandbox has one name */
    static Instance in(Path base, int port) {
        return new Instance(new SandboxFolder(base.resolve(Integer.toString(port))));
    }

    Path path() {
        return folder.path();
    }

    int port() {
        return folder.port();
    }

    Path data() {
        return path().resolve("sandboxdata");
    }

    Path errorLog() {
        return data().resolve("error.log");
    }

    /** The only folder that SQL can read files from and write them to. */
    Path exchangeFolder() {
        return path().resolve("files");
    }

    Path temporaryFolder() {
        return path().resolve("tmp");
    }

    /** Exists from the first step of a deploy to its last, so it also marks one that was cut off. */
    Path firstStartScript() {
        return path().resolve("first-start.sql");
    }

    Optional<Path> socket() {
        return socketFolder().map(place -> place.resolve(SOCKET));
    }

    /** Its own folder, unless that has too long a path. */
    Optional<Path> socketFolder() {
        if (Processes.WINDOWS) {
            return Optional.empty();
        }
        byte[] name = path().resolve(SOCKET).toString().getBytes(UTF_8);
        return Optional.of(
                name.length <= LONGEST_SOCKET ? path() : Path.of("/tmp", "rookery-" + UUID.nameUUIDFromBytes(name)));
    }

    boolean isRunning() {
        return folder.server().isPresent();
    }

    Optional<Vendor> vendor() {
        return recorded("vendor")
                .flatMap(key -> Stream.of(Vendor.values())
                        .filter(vendor -> vendor.key().equalsIgnoreCase(key))
                        .findFirst());
    }

    Optional<Version> version() {
        return recorded("version").flatMap(Version::leading);
    }

    Optional<Path> binary() {
        return recorded("binary").map(Path::of);
    }

    boolean isRecordOf(ServerBinary server) {
        return binary().equals(Optional.of(server.path()))
                && recorded("version").equals(Optional.of(server.build()));
    }

    void record(ServerBinary server) throws IOException {
        replace(path().resolve("vendor"), server.vendor().key() + "\n");
        replace(path().resolve("version"), server.build() + "\n");
        replace(path().resolve("binary"), server.path() + "\n");
    }

    /** A full disk or a crash leaves the old content. */
    static void replace(Path file, String content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        Files.deleteIfExists(draft);
        Folders.writePrivate(draft, content);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** What a server that was killed leaves. */
    void removeRunFiles() throws IOException {
        Files.deleteIfExists(folder.pidFile());
        Optional<Path> outside = outerSocketFolder();
        if (outside.isPresent()) {
            // Not as a tree, since in /tmp it may be another user's.
            if (Files.isDirectory(outside.get(), LinkOption.NOFOLLOW_LINKS)) {
                removeSocket(outside.get());
            }
            Files.deleteIfExists(outside.get());
        } else {
            removeSocket(path());
        }
    }

    private static void removeSocket(Path place) throws IOException {
        Files.deleteIfExists(place.resolve(SOCKET));
        Files.deleteIfExists(place.resolve(SOCKET + ".lock"));
    }

    /** Fails rather than use a folder that another user has put there. */
    void prepareRun() throws IOException {
        removeRunFiles();
        Optional<Path> outside = outerSocketFolder();
        if (outside.isPresent()) {
            Files.createDirectory(
                    outside.get(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    private Optional<Path> outerSocketFolder() {
        return socketFolder().filter(place -> !place.equals(path()));
    }

    /** my.cnf goes last, so that a removal which fails half-way can be repeated. */
    void removeContent() throws IOException {
        removeRunFiles();
        for (Path child : Folders.children(path())) {
            if (!child.equals(folder.optionFile())) {
                Disk.delete(child);
            }
        }
        Files.deleteIfExists(folder.optionFile());
    }

    Optional<String> recorded(String name) {
        Path file = path().resolve(name);
        try {
            return Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty());
        } catch (NoSuchFileException none) {
            return Optional.empty();
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }
}
