package dev.rookery.migrator.steps;

import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.Gate;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The migrated schemas on the target. Until it is validated, each has the run's id as its comment. So a resume drops
 * only what this very run made, and never a schema that has taken its place since.
 */
final class TargetSchemas {
    private final Session target;
    private final Job job;
    private final List<String> names;
    private final String mark;
    /** Of those that exist. */
    private final Map<String, String> comments = new HashMap<>();

    TargetSchemas(Session target, Job job, List<String> names) {
        this.target = target;
        this.job = job;
        this.names = names;
        mark = "Unfinished migration " + job.ledger.runId();
        boolean folds = !target.value("SELECT @@lower_case_table_names").equals("0");
        target.query("SELECT SCHEMA_NAME, SCHEMA_COMMENT FROM information_schema.SCHEMATA")
                .forEach(row -> names.stream()
                        .filter(folds ? row.text(0)::equalsIgnoreCase : row.text(0)::equals)
                        .forEach(name -> comments.put(name, row.text(1))));
    }

    Gate gate() {
        return Gate.of(
                "target_databases_absent",
                names.stream()
                        .filter(name -> comments.containsKey(name)
                                && !isOwn(name)
                                && !job.config.flag(Key.ALLOW_TARGET_DB_OVERWRITE))
                        .map(name -> "The target already has the schema " + Names.quote(name)
                                + ". Drop it, or set ALLOW_TARGET_DB_OVERWRITE to have it dropped.")
                        .toList());
    }

    boolean areOwn() {
        return names.stream().allMatch(this::isOwn);
    }

    void requireOwn() {
        if (!areOwn()) {
            throw new Blocked(
                    "The schemas that this migration made on the target have been dropped or replaced.",
                    "Start a new one with migrator.run.");
        }
    }

    /** Leaves each schema empty and this run's. */
    void makeAnew(Contents definitions) {
        job.pass(List.of(gate()));
        target.execute("SET foreign_key_checks = 0");
        for (Contents.Schema schema : definitions.schemas()) {
            if (comments.containsKey(schema.name())) {
                target.execute("DROP DATABASE " + Names.quote(schema.name()));
            }
            Tokens create = definitions.script(schema.stem() + ".sql").stream()
                    .filter(ScriptStep::createsSchema)
                    .findFirst()
                    .orElseThrow()
                    .creatingSchema(schema.name());
            // Without IF NOT EXISTS, only one of two migrations gets the name.
            Tokens strict = create.is(2, "IF") ? create.replace(2, 5, "") : create;
            Errors.at(
                    "schema " + Names.quote(schema.name()),
                    () -> target.execute(strict + " COMMENT " + Names.literal(mark)));
        }
    }

    void release() {
        names.stream()
                .filter(this::isOwn)
                .forEach(name -> target.execute("ALTER DATABASE " + Names.quote(name) + " COMMENT ''"));
    }

    private boolean isOwn(String name) {
        return mark.equals(comments.get(name));
    }
}
