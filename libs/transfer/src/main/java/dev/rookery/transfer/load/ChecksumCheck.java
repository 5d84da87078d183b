package dev.rookery.transfer.load;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.format.ChecksumFile;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.server.Checksum;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Compares the target's rows with the checksums that the dump took of the source's. */
final class ChecksumCheck {
    private record Part(
            SchemaObject table, ChecksumFile.Entry entry, String partition, String chunk, ChecksumFile.Sum sum) {}

    private ChecksumCheck() {}

    static void run(Crew crew, DumpContents dump, Attempt attempt) {
        ChecksumFile file = DumpJson.read(dump.storage(), FileNames.CHECKSUMS, ChecksumFile.class);
        if (!file.config().equals(ChecksumFile.CONFIG)) {
            throw DumpJson.damaged(
                    dump.storage(), FileNames.CHECKSUMS, "its method is not XOR of SHA-256, version 1.0.0");
        }
        List<Part> parts = new ArrayList<>();
        for (DumpedTable table : dump.tables()) {
            ChecksumFile.Entry entry = file.data()
                    .getOrDefault(table.origin().schema(), Map.of())
                    .get(table.origin().name());
            if (entry != null) {
                entry.partitions()
                        .forEach((partition, chunks) -> chunks.forEach(
                                (chunk, sum) -> parts.add(new Part(table.id(), entry, partition, chunk, sum))));
            } else if (table.file().includesData()) {
                throw DumpJson.damaged(dump.storage(), FileNames.CHECKSUMS, "it has nothing on the " + table.origin());
            }
        }
        Stage stage = attempt.begin("Verifying checksum information", Stage.Unit.STEPS, parts.size());
        Queue<String> differences = new ConcurrentLinkedQueue<>();
        crew.forEach(
                parts,
                (session, part) -> Errors.at(part.table(), () -> {
                    ChecksumFile.Sum found = Checksum.of(
                            session,
                            part.table(),
                            part.entry(),
                            part.partition(),
                            part.sum().boundary());
                    if (found.count() != part.sum().count()
                            || !found.checksum().equalsIgnoreCase(part.sum().checksum())) {
                        differences.add("%s%s chunk %s (%d rows; %d were dumped)"
                                .formatted(
                                        part.table().quoted(),
                                        part.partition().isEmpty() ? "" : " partition " + part.partition(),
                                        part.chunk(),
                                        found.count(),
                                        part.sum().count()));
                    }
                    stage.advance(1);
                }));
        if (!differences.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The checksum differs in " + Names.list(new TreeSet<>(differences)) + ".",
                    "The target's rows are not the source's. Load again with dropExistingObjects and resetProgress.");
        }
        attempt.info("The checksums of all %d chunks match.".formatted(parts.size()));
    }
}
