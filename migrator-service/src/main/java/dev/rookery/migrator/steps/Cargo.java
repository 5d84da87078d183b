package dev.rookery.migrator.steps;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.migrator.accounts.SourceAccount;
import dev.rookery.migrator.proof.TableSum;
import dev.rookery.migrator.rewrite.SourceFacts;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a migration keeps beside a dump's own files, so that the later steps need no source.
 *
 * @param accounts null unless they are to be loaded from here
 * @param largestRow in bytes; 0 if it was not measured
 */
record Cargo(
        int version,
        SourceFacts source,
        List<TableSum> checksums,
        @Nullable List<SourceAccount> accounts,
        long largestRow) {
    static final String FILE = "@.migration.json";

    private static final int VERSION = 1;

    static Cargo of(
            SourceFacts source, List<TableSum> checksums, @Nullable List<SourceAccount> accounts, long largestRow) {
        return new Cargo(VERSION, source, checksums, accounts, largestRow);
    }

    static Cargo read(Storage files) {
        Cargo cargo = DumpJson.read(files, FILE, Cargo.class);
        if (cargo.version() != VERSION) {
            throw DumpJson.damaged(
                    files,
                    FILE,
                    "it has version %d, and this Rookery reads version %d".formatted(cargo.version(), VERSION));
        }
        return cargo;
    }

    static Cargo ofDump(Storage dump) {
        if (!dump.list().containsAll(List.of(FILE, FileNames.DONE))) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    dump + " holds no complete dump of a staged migration.",
                    "Make one with STAGED_PHASE=dump_only; a dump of the util tools has no checksums to validate against.");
        }
        return read(dump);
    }

    void write(Storage files) {
        DumpJson.write(files, FILE, this);
    }
}
