package dev.rookery.contracts.migrator;

import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The arguments of the migrator.* tools. */
public final class MigratorTools {
    static final String MODE = "How the data moves; one_step is a direct copy.";
    static final String OUT = "A new folder for the reports, relative to the migrator's home.";
    static final String TIMEOUT = "Seconds to wait. The task goes on afterwards.";

    private MigratorTools() {}

    public enum Mode {
        ONE_STEP,
        TWO_STEP,
        STAGED,
        BINLOG,
        INPLACE,
        REPLACE_SLAVE;

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }

        public boolean replicates() {
            return this == BINLOG || this == REPLACE_SLAVE;
        }
    }

    @Tool(
            name = "migrator.set_config",
            effect = Effect.IDEMPOTENT,
            doc =
                    "Stores what to migrate from MySQL to MariaDB. Each account must be a configured connection; give no password.")
    public record SetConfig(
            @Doc(MODE) Mode mode,

            @Doc(
                    "SRC_HOST, SRC_PORT, SRC_ADMIN_USER, SRC_DBS, TGT_HOST, TGT_PORT, TGT_ADMIN_USER; also MIGRATE_APP_USERS, REPL_USER, ACCEPT_FINDINGS and more.")
            ObjectNode env,

            @Doc("Changes only the given keys.") @Default("false")
            boolean merge) {}

    @Tool(
            name = "migrator.plan",
            effect = Effect.ADDITIVE,
            doc = "Checks both servers and reports what would be rewritten or would fail. Changes neither.")
    public record Plan(
            @Doc(MODE) Mode mode,
            @Doc(OUT) @Nullable String out,
            @Doc(TIMEOUT) @Default("3600") @Range(min = 0) int timeout) {}

    @Tool(
            name = "migrator.run",
            effect = Effect.DESTRUCTIVE,
            doc =
                    "Starts a migration. It has worked only if `succeeded` is true, which takes equal counts and checksums.")
    public record Run(
            @Doc(MODE) Mode mode,
            @Doc(OUT) @Nullable String out,
            @Doc(TIMEOUT) @Default("3600") @Range(min = 0) int timeout) {}

    @Tool(
            name = "migrator.resume",
            effect = Effect.DESTRUCTIVE,
            doc = "Continues a migration that failed, was cancelled or waits for the operator.")
    public record Resume(
            @Doc("That of the run.") Mode mode,
            @Doc("Its out_dir.") String out,
            @Doc(TIMEOUT) @Default("3600") @Range(min = 0) int timeout) {}
}
