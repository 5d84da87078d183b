package dev.rookery.migrator.steps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.report.Ledger;
import dev.rookery.migrator.report.State.Status;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SuccessTest {
    @Test
    void aResumeClaimsNoChecksumsForAValidationThatOnlyCounted(@TempDir Path out) {
        Ledger ledger = Ledger.begin(out, new Ledger.Opening("binlog", "", out, Map.of("validate", "")));
        ledger.meta("validate").put(Success.BY_CHECKSUM, false);
        ledger.mark("validate", Status.DONE);

        Order resumed = new Order(Config.of(Mode.BINLOG, Map.of("VALIDATE", "checksum")), out, out, false);

        assertThat(Success.of(resumed, ledger)).contains("Values were not compared");
    }
}
