package dev.rookery.migrator.steps;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.server.Checksum;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The SHA-256 of each file of a dump, by which a load knows that the dump has travelled well. */
record FileHashes(int version, Map<String, String> sha256) {
    private static final String FILE = "@.sha256.json";

    static void write(Storage dump, Attempt attempt) {
        dump.delete(FILE);
        dump.delete(FILE + FolderStorage.DRAFT_SUFFIX);
        DumpJson.write(dump, FILE, new FileHashes(1, hash(dump, dump.list(), attempt)));
    }

    static void verify(Storage dump, Attempt attempt) {
        Map<String, String> stated = DumpJson.read(dump, FILE, FileHashes.class).sha256();
        Set<String> present = dump.list();
        Map<String, String> found =
                hash(dump, stated.keySet().stream().filter(present::contains).toList(), attempt);
        List<String> changed = stated.keySet().stream()
                .filter(name -> !found.getOrDefault(name, "").equals(stated.get(name)))
                .toList();
        if (!changed.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "These files in %s are missing, or not as they were dumped: %s."
                            .formatted(dump, Names.list(changed)),
                    "Copy them again, then call migrator.resume.");
        }
    }

    private static Map<String, String> hash(Storage dump, Collection<String> names, Attempt attempt) {
        Stage stage = attempt.begin(
                "Hashing files",
                Stage.Unit.BYTES,
                names.stream().mapToLong(dump::size).sum());
        Map<String, String> hashes = new TreeMap<>();
        for (String name : names) {
            attempt.cancellation().throwIfCancelled();
            MessageDigest digest = Checksum.sha256();
            try (InputStream input = dump.open(name)) {
                stage.advance(input.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest)));
            } catch (IOException e) {
                throw dump.failure("read", name, e);
            }
            hashes.put(name, HexFormat.of().formatHex(digest.digest()));
        }
        return hashes;
    }
}
