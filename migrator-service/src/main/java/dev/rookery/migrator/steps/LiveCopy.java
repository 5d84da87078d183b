package dev.rookery.migrator.steps;

import static java.util.Objects.requireNonNull;

import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.migrator.rewrite.SourceFacts;
import dev.rookery.migrator.rewrite.Translation;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.copy.Copier;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies one snapshot straight to the target. A snapshot does not outlive a failure, so each attempt starts over. */
final class LiveCopy extends Watch {
    private static final Predicate<SchemaObject> TABLES = object -> object.kind() == ObjectKind.TABLE;

    private final Job job;
    private final Predicate<SchemaObject> wanted;
    private final Definitions definitions;
    private @Nullable SourceFacts facts;
    private Set<SchemaObject> taken = Set.of();

    private LiveCopy(Job job, Predicate<SchemaObject> wanted) {
        this.job = job;
        this.wanted = wanted;
        definitions = new Definitions(job);
    }

    static Ending everything(Job job) {
        return new LiveCopy(job, object -> true).run();
    }

    /** Shows that every table can be made before the source is asked for a snapshot. */
    static Ending emptyTables(Job job) {
        Contents contents = Precheck.translate(Precheck.describe(job), job).contents();
        makeSchemas(job, contents);
        new Definitions(job)
                .create(
                        contents.only(TABLES),
                        Map.of("threads", job.config.number(Key.COPY_THREADS)),
                        job.freshAttempt());
        return Ending.done("Created "
                + Names.count(contents.objects().stream().filter(TABLES).count(), "table") + ".");
    }

    /** Makes the tables again as the snapshot has them, so that their indexes can be built after the rows. */
    static Ending tables(Job job) {
        return new LiveCopy(job, TABLES).run();
    }

    static Ending otherObjects(Job job) {
        Definitions definitions = new Definitions(job);
        Contents contents = definitions.beforeAccounts(definitions.contents());
        job.change(target -> new TargetSchemas(target, job, contents.schemaNames()).requireOwn());
        definitions.create(contents.only(object -> true), Map.of("ignoreExistingObjects", true), job.attempt());
        return Ending.done("Created "
                + Names.count(
                        contents.objects().stream().filter(TABLES.negate()).count(), "object") + ".");
    }

    /** As the writers of a transfer, which first ends those that a dead attempt left. */
    static void makeSchemas(Job job, Contents contents) {
        try (Crew writers = job.crew(job.target(), "w")) {
            new TargetSchemas(writers.open(), job, contents.schemaNames()).makeAnew(contents);
        }
    }

    private Ending run() {
        LateWrites.watch(job);
        Selection selection = new Selection.Schemas(job.config.schemas());
        CopyOptions options = CopyOptions.read(
                Job.options(Map.of("threads", job.config.number(Key.COPY_THREADS), "analyzeTables", "on")), selection);
        return job.moved(
                "Copied", Copier.copy(job.source(), selection, job.target(), options, job.freshAttempt(), this));
    }

    @Override
    public Storage translate(Storage original, Session source) {
        Precheck.Subject subject = Precheck.Subject.ofSource(original, source, job);
        Translation translation = Precheck.translate(subject, job);
        Contents contents = translation.contents();
        facts = subject.facts();
        taken = Set.copyOf(contents.objects());
        definitions.replaceWith(translation);
        job.change(target -> new TargetSchemas(target, job, contents.schemaNames()).makeAnew(contents));
        return definitions.beforeAccounts(contents).only(wanted);
    }

    @Override
    public void afterRows(Source source, Crew readers, List<Source.Piece> pieces) {
        definitions.put(Cargo.of(requireNonNull(facts), sums.finish(readers, pieces, taken::contains), null, 0));
        job.meta()
                .put("binlog_file", source.position().file())
                .put("binlog_position", source.position().position());
    }
}
