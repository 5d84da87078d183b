package dev.rookery.rehearsal.diff;

import static java.util.stream.Collectors.joining;

import dev.rookery.contracts.rehearsal.Difference;
import dev.rookery.contracts.rehearsal.Rename;
import dev.rookery.rehearsal.server.Collations;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How two schemas differ, and the statements that turn the first into the second.
 *
 * @param steps in order. They name no schema, and run in the first one
 */
public record SchemaDiff(List<Difference> differences, List<Rename> renames, List<Step> steps, List<String> notes) {
    /** @param keepDefiners whether the first schema's definers are real accounts, which a replaced object must keep */
    public static SchemaDiff between(Schema from, Schema to, boolean keepDefiners) {
        Findings findings = new Findings();
        List<Step> steps = new ArrayList<>();
        if (!from.collation().equals(to.collation())) {
            findings.part("schema collation", null, from.name(), from.collation(), to.collation(), null);
            steps.add(Step.of(null, "ALTER DATABASE " + Collations.clause(to.collation())));
        }
        TableChanges tables = new TableChanges(from, to, findings);
        ProgramChanges programs = new ProgramChanges(from, to, keepDefiners, findings);
        Stream.of(
                        programs.drops(),
                        tables.drops(),
                        programs.sequences(),
                        tables.alterations(),
                        programs.sequenceDrops(),
                        tables.additions(),
                        programs.creations())
                .forEach(steps::addAll);
        return new SchemaDiff(
                findings.differences(),
                findings.renames(),
                steps,
                Stream.concat(from.notes().stream(), to.notes().stream())
                        .distinct()
                        .toList());
    }

    public boolean losesData() {
        return steps.stream().anyMatch(step -> !step.losses().isEmpty());
    }

    /** Empty if nothing differs. */
    public String script() {
        return script(step -> true);
    }

    /** Of some steps, after the renames on offer, which are comments. */
    public String script(Predicate<Step> wanted) {
        return renames.stream()
                        .map(rename -> Step.comment(
                                "If this is a rename, run it instead and compare again: " + rename.sql() + ";"))
                        .collect(joining())
                + steps.stream().filter(wanted).map(Step::script).collect(joining());
    }
}
