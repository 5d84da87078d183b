package dev.rookery.migrator.steps;

import dev.rookery.migrator.proof.SnapshotSums;
import dev.rookery.transfer.dump.Oversight;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.server.ValueReader;
import java.util.Optional;

/** What every dump and copy of a migration has in common. */
abstract class Watch implements Oversight {
    final SnapshotSums sums = new SnapshotSums();

    @Override
    public boolean converts(String charset) {
        return charset.equals("gb18030");
    }

    @Override
    public Optional<ValueReader> watch(Source.Piece piece) {
        return sums.watch(piece);
    }
}
