package dev.rookery.migrator.steps;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.accounts.Roster;
import dev.rookery.migrator.accounts.SourceAccount;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.Gate;
import dev.rookery.migrator.rewrite.Abilities;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.migrator.rewrite.Feature;
import dev.rookery.migrator.rewrite.Finding;
import dev.rookery.migrator.rewrite.Finding.Verdict;
import dev.rookery.migrator.rewrite.Policy;
import dev.rookery.migrator.rewrite.ProbedAbilities;
import dev.rookery.migrator.rewrite.SourceFacts;
import dev.rookery.migrator.rewrite.Translation;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.dump.Journal;
import dev.rookery.transfer.dump.Oversight;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.MemoryStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Translates the source's definitions, records the findings, and stops at those that block. It changes nothing. */
final class Precheck {
    /** In place, what needs one of these rewrites does not get it. */
    private static final Set<Feature> NEEDS_REWRITING = EnumSet.of(
            Feature.JSON_ARROW_OPERATOR,
            Feature.MYSQL_ONLY_OPERATOR,
            Feature.RESERVED_WORDS,
            Feature.SHADOWED_FUNCTION,
            Feature.GB18030_CHARSET,
            Feature.FULLTEXT_PARSER);
    /** In place, these stay as they are. */
    private static final Set<Feature> OF_COPIES_ONLY =
            EnumSet.of(Feature.DEFAULT_COLLATION, Feature.EVENTS, Feature.DEFINERS);

    /** The source's definitions, and all else that their translation depends on. */
    record Subject(Contents contents, SourceFacts facts, List<SourceAccount> accounts) {
        static Subject ofDump(Storage dump, Job job) {
            Cargo cargo = Cargo.ofDump(dump);
            return new Subject(
                    Contents.read(dump),
                    cargo.source(),
                    job.config.flag(Key.MIGRATE_APP_USERS)
                            ? requireNonNullElse(cargo.accounts(), List.of())
                            : List.of());
        }

        static Subject ofSource(Storage definitions, Session source, Job job) {
            return new Subject(
                    Contents.read(definitions),
                    SourceFacts.read(source, job.config.schemas()),
                    Users.read(source, job));
        }
    }

    private Precheck() {}

    static Ending run(Job job) {
        Config config = job.config;
        Subject subject =
                config.readsSource() ? describe(job) : Subject.ofDump(new FolderStorage(job.dumpFolder()), job);
        if (config.hasTarget() && config.mode() != Mode.REPLACE_SLAVE) {
            return summary(translate(subject, job).findings());
        }
        job.ledger.put("inventory", subject.contents().counts());
        List<Finding> findings = Translation.of(
                        subject.contents(),
                        subject.facts(),
                        new Abilities(),
                        new Policy(stripping(config), Set.of(), Set.of()))
                .findings();
        if (config.mode() == Mode.INPLACE) {
            findings = inPlace(findings);
        }
        job.ledger.findings(findings);
        // A dump is judged when it is loaded, by the target that takes it.
        if (config.mode() != Mode.STAGED) {
            requireAccepted(findings, job);
        }
        return Ending.done(
                summary(findings).message() + " There is no MariaDB to ask yet, so a plain 10.11 was assumed.");
    }

    /** The source's definitions as they are now, under no lock. */
    static Subject describe(Job job) {
        Selection selection = new Selection.Schemas(job.config.schemas());
        DumpOptions options = DumpOptions.read(
                Job.options(Map.of("dryRun", true, "threads", job.config.number(Key.COPY_THREADS))), selection);
        Attempt attempt = job.freshAttempt();
        try (Journal journal = new Journal(attempt);
                Crew readers = job.crew(job.source(), "s")) {
            Source.hire(readers, options);
            Storage definitions = new MemoryStorage();
            new Source(readers, selection, options, attempt, journal, Oversight.NONE).describe(definitions);
            return Subject.ofSource(definitions, readers.lead(), job);
        }
    }

    /** Each step that writes does this again, since the source and the target may have changed meanwhile. */
    static Translation translate(Subject subject, Job job) {
        Translation translation = job.onTarget(target -> {
            Roster roster = new Roster(
                    subject.accounts(),
                    subject.accounts().isEmpty() ? Set.of() : Set.copyOf(new Catalog(target).accounts()));
            return Translation.of(
                    subject.contents(),
                    subject.facts(),
                    new ProbedAbilities(target, new Rights(target).hasAny("SET USER", "SUPER")),
                    new Policy(stripping(job.config), roster.users(), roster.usersWithDefaultRoles()));
        });
        job.ledger.put("inventory", subject.contents().counts());
        job.ledger.findings(translation.findings());
        requireAccepted(translation.findings(), job);
        if (job.config.mode().replicates()) {
            Set<Object> kept = Set.copyOf(translation.contents().objects());
            job.pass(List.of(Gate.of(
                    "binlog_tables_complete",
                    subject.contents().objects().stream()
                            .filter(object -> object.kind() == ObjectKind.TABLE && !kept.contains(object))
                            .map(table -> "The " + table + " is left out, and its first change would stop replication.")
                            .toList())));
        }
        return translation;
    }

    private static void requireAccepted(List<Finding> findings, Job job) {
        Set<Feature> accepted = job.config.accepted();
        List<Finding> blocking = findings.stream()
                .filter(finding -> finding.verdict().blocks() && !accepted.contains(finding.feature()))
                .toList();
        if (!blocking.isEmpty()) {
            throw new Blocked(
                    "%s the migration, in %s."
                            .formatted(
                                    blocking.size() == 1 ? "1 finding blocks" : blocking.size() + " findings block",
                                    Names.list(blocking.stream()
                                            .map(Finding::subject)
                                            .distinct()
                                            .toList())),
                    "Change those objects on the source. Or add %s to ACCEPT_FINDINGS and start anew: what cannot be created is then left out, and what would fail is copied as it is."
                            .formatted(blocking.stream()
                                    .map(finding -> finding.feature().id())
                                    .distinct()
                                    .collect(Collectors.joining(","))));
        }
    }

    private static List<Finding> inPlace(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> !OF_COPIES_ONLY.contains(finding.feature()))
                .map(finding -> finding.unrewritten(
                        NEEDS_REWRITING.contains(finding.feature()) ? Verdict.RUNTIME_FAIL : finding.verdict()))
                .sorted(Comparator.comparing(Finding::verdict))
                .toList();
    }

    private static Ending summary(List<Finding> findings) {
        return Ending.done("Findings: %d that cannot be created or will fail, %d to sign off, %d for information."
                .formatted(
                        findings.stream()
                                .filter(finding -> finding.verdict().blocks())
                                .count(),
                        findings.stream()
                                .filter(finding -> finding.verdict() == Verdict.SIGN_OFF)
                                .count(),
                        findings.stream()
                                .filter(finding -> finding.verdict() == Verdict.INFO)
                                .count()));
    }

    private static Policy.Stripping stripping(Config config) {
        if (config.is(Key.STRIP_DEFINERS, "auto")) {
            return Policy.Stripping.MISSING;
        }
        return config.flag(Key.STRIP_DEFINERS) ? Policy.Stripping.ALL : Policy.Stripping.NONE;
    }
}
