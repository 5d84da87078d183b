package dev.rookery.sandbox;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** The restore points of one sandbox: copies of its data folder, made while its server is down. */
record Snapshots(Instance instance) {
    private static final String FORMAT = "1\n";
    private static final String DELETE_ONE = "delete a folder in the sandbox's snapshots";
    private static final int BLOCK = 256 * 1024;
    private static final byte[] ZEROS = new byte[BLOCK];

    /** A snapshot restarts the server, and must not cost the user what only its memory holds. */
    static void requireNothingInMemory(Endpoint root, Cancellation cancellation) {
        List<String> atRisk = Visit.to(root, cancellation, crew -> {
            // InnoDB lists its transactions anew only a tenth of a second after they were last read.
            crew.lead().execute("DO SLEEP(0.11)");
            return crew.lead().column("""
                SELECT CONCAT('the open transaction of session ', trx_mysql_thread_id) FROM information_schema.INNODB_TRX
                  WHERE trx_rows_modified > 0 AND trx_mysql_thread_id > 0
                UNION ALL SELECT CONCAT('the rows of the MEMORY table ', TABLE_SCHEMA, '.', TABLE_NAME) FROM information_schema.TABLES
                  WHERE TABLE_SCHEMA NOT IN ('information_schema', 'performance_schema', 'mysql', 'sys') AND ENGINE = 'MEMORY' AND TABLE_ROWS > 0""");
        });
        if (!atRisk.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "A snapshot restarts the server, which would lose " + Names.list(atRisk) + ".",
                    "Commit, or change the engine. To give them up, call sandbox.stop first.");
        }
    }

    List<String> names() throws IOException {
        return Folders.children(home()).stream()
                .map(folder -> folder.getFileName().toString())
                .filter(name -> !name.startsWith("."))
                .sorted()
                .toList();
    }

    void requirePossible(String name) throws IOException {
        if (Files.exists(home().resolve(name))) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The sandbox already has a snapshot named " + name + ".",
                    "Choose another name.");
        }
        Folders.requireRoom(home(), size(instance.data()), DELETE_ONE);
    }

    void take(String name, Cancellation cancellation) throws IOException {
        Folders.publish(home().resolve(name), draft -> {
            Path snapshot = Files.createDirectory(draft.resolve("snapshot"));
            copy(instance.data(), snapshot.resolve("data"), cancellation);
            Files.writeString(snapshot.resolve("format"), FORMAT);
            return snapshot;
        });
    }

    /** Copies a snapshot beside the data, while the server still runs: a failure here has changed nothing. */
    void prepare(String name, Cancellation cancellation) throws IOException {
        Path snapshot = home().resolve(name);
        if (!Files.isDirectory(snapshot)) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "The sandbox has no snapshot named " + name + ".",
                    names().isEmpty() ? "Take one with sandbox.snapshot." : "It has: " + Names.list(names()) + ".");
        }
        if (!Files.readString(snapshot.resolve("format")).equals(FORMAT)) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "The snapshot " + name + " has a format that this Rookery cannot read.",
                    "Use the Rookery that took it.");
        }
        tidy();
        Folders.requireRoom(home(), size(snapshot), DELETE_ONE);
        copy(snapshot.resolve("data"), incoming(), cancellation);
    }

    /** The server is down. The old data stays at hand until {@link #tidy}. */
    void swapIn() throws IOException {
        if (Files.exists(instance.data())) {
            Files.move(instance.data(), outgoing());
        }
        Files.move(incoming(), instance.data());
    }

    /** The server is down. */
    void swapBack() throws IOException {
        Files.move(instance.data(), incoming());
        recover();
    }

    /** Puts the old data back after a restore that was cut off between its two moves. */
    void recover() throws IOException {
        if (!Files.exists(instance.data()) && Files.isDirectory(outgoing())) {
            Files.move(outgoing(), instance.data());
        }
    }

    void tidy() throws IOException {
        recover();
        Folders.removeQuietly(incoming());
        Folders.removeQuietly(outgoing());
    }

    private Path home() {
        return instance.path().resolve("snapshots");
    }

    private Path incoming() {
        return home().resolve(".incoming");
    }

    private Path outgoing() {
        return home().resolve(".outgoing");
    }

    private static long size(Path path) throws IOException {
        long size = path.toFile().length();
        for (Path child : Folders.children(path)) {
            size += size(child);
        }
        return size;
    }

    private static void copy(Path from, Path to, Cancellation cancellation) throws IOException {
        Folders.restrict(Files.createDirectory(to), "rwx------");
        for (Path child : Folders.children(from)) {
            String name = child.getFileName().toString();
            if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
                copy(child, to.resolve(name), cancellation);
            } else if (Files.isSymbolicLink(child) || name.endsWith(".isl")) {
                throw new RookeryException(
                        ErrorCode.UNSUPPORTED,
                        child + " is a table whose data lies outside the sandbox, where no snapshot reaches.",
                        "Create it without DATA DIRECTORY.");
            } else {
                copySparsely(child, to.resolve(name), cancellation);
            }
        }
    }

    /** Most of a young sandbox's redo log is zeros, which then take no room. */
    private static void copySparsely(Path from, Path to, Cancellation cancellation) throws IOException {
        byte[] block = new byte[BLOCK];
        try (InputStream input = Files.newInputStream(from);
                RandomAccessFile output = new RandomAccessFile(to.toFile(), "rw")) {
            long at = 0;
            for (int length = input.readNBytes(block, 0, BLOCK);
                    length > 0;
                    length = input.readNBytes(block, 0, BLOCK)) {
                cancellation.throwIfCancelled();
                if (!Arrays.equals(block, 0, length, ZEROS, 0, length)) {
                    output.seek(at);
                    output.write(block, 0, length);
                }
                at += length;
            }
            output.setLength(at);
        }
    }
}
