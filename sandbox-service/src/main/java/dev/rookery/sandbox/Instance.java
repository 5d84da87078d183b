package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.RookeryException;
import dev.rookery.processes.Processes;
import dev.rookery.processes.SandboxFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** The files of one sandbox. */
record Instance(SandboxFolder folder) {
    /** A Unix socket's path may have 103 bytes on macOS and 107 on Linux. */
    private static final int LONGEST_SOCKET = 100;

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
        if (Processes.WINDOWS) {
            return Optional.empty();
        }
        Path usual = path().resolve("mysqld.sock");
        byte[] name = usual.toString().getBytes(UTF_8);
        return Optional.of(
                name.length <= LONGEST_SOCKET
                        ? usual
                        : Path.of("/tmp", "rookery-" + UUID.nameUUIDFromBytes(name) + ".sock"));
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
        if (socket().isPresent()) {
            Files.deleteIfExists(socket().get());
            Files.deleteIfExists(Path.of(socket().get() + ".lock"));
        }
    }

    /** my.cnf goes last, so that a removal which fails half-way can be repeated. */
    void removeContent() throws IOException {
        removeRunFiles();
        for (Path child : Folders.children(path())) {
            if (!child.equals(folder.optionFile())) {
                Folders.remove(child);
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
