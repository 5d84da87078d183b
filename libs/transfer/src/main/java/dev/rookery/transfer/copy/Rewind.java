package dev.rookery.transfer.copy;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.dump.Journal;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.load.Progress;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Takes a copy's target back to what is still right under a new snapshot. Each step is reopened in the progress file
 * before its work is undone, so a crash in between loses nothing.
 */
final class Rewind {
    private final Crew target;
    private final Source source;
    private final Journal journal;
    private final Progress progress;
    private final LoadOptions options;

    Rewind(Crew target, Source source, Journal journal, Progress progress, LoadOptions options) {
        this.target = target;
        this.source = source;
        this.journal = journal;
        this.progress = progress;
        this.options = options;
    }

    /** Drops all that earlier attempts created but unchanged tables. Call it before the tables are planned anew. */
    void dropOutdated() {
        List<SchemaObject> objects = journal.intents().stream()
                .flatMap(intent -> intent.objects().stream())
                .distinct()
                .toList();
        List<String> mixed = objects.stream()
                .map(this::onTarget)
                .filter(object -> object.kind() == ObjectKind.TABLE && progress.hadRows(object))
                .map(SchemaObject::quoted)
                .toList();
        if (!mixed.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The copy stopped while writing into %s, which already had rows, so what it wrote cannot be taken back."
                            .formatted(Names.list(mixed)),
                    "Check those tables, then start a new copy.");
        }
        for (SchemaObject origin : objects) {
            SchemaObject object = onTarget(origin);
            Progress.Step step = Progress.Step.creating(object);
            boolean table = object.kind() == ObjectKind.TABLE;
            if (progress.isStarted(step) && !(table && progress.isDone(step) && source.isUnchanged(origin))) {
                progress.start(step);
                Target.drop(target.lead(), object);
            } else if (table && !source.isUnchanged(origin) && progress.hasBegunLoading(object)) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "The source's %s changed while it was being copied into the target's own table."
                                .formatted(origin),
                        "Empty that table, then start a new copy.");
            }
        }
        journal.intents().stream()
                .flatMap(intent -> intent.accounts().stream())
                .distinct()
                .filter(account -> progress.isStarted(Progress.Step.creating(account)))
                .forEach(account -> {
                    progress.start(Progress.Step.creating(account));
                    Target.drop(target.lead(), account);
                });
    }

    /** Deletes all outdated rows before any is loaded again, as a unique value may have moved between chunks. */
    void deleteOutdated(List<Source.Piece> pieces) {
        List<Source.Piece> begun =
                pieces.stream().filter(piece -> progress.isStarted(step(piece))).toList();
        Set<Source.Piece> kept = source.stillRight(
                begun.stream().filter(piece -> progress.isDone(step(piece))).toList());
        List<Source.Piece> outdated =
                begun.stream().filter(piece -> !kept.contains(piece)).toList();
        // The target's own table may be ordered or partitioned another way, so it is emptied whole.
        Set<SchemaObject> whole = outdated.stream()
                .map(Source.Piece::table)
                .filter(table -> !progress.isDone(Progress.Step.creating(onTarget(table))))
                .collect(Collectors.toSet());
        begun.stream()
                .filter(piece -> !kept.contains(piece) || whole.contains(piece.table()))
                .forEach(piece -> progress.start(step(piece)));
        whole.forEach(
                table -> target.lead().execute("DELETE FROM " + onTarget(table).quoted()));
        target.forEach(
                outdated.stream()
                        .filter(piece -> !whole.contains(piece.table())
                                && isKeyed(piece.scan().table()))
                        .toList(),
                1,
                (session, piece) -> {
                    String condition = piece.slice().condition();
                    session.execute("DELETE FROM " + onTarget(piece.table()).quoted()
                            + piece.slice().partitionClause() + (condition.isEmpty() ? "" : " WHERE " + condition));
                });
        for (SchemaObject origin : source.objects()) {
            if (origin.kind() == ObjectKind.TABLE
                    && progress.isDone(Progress.Step.creating(onTarget(origin)))
                    && source.counter(origin).signum() > 0) {
                target.lead()
                        .execute("ALTER TABLE " + onTarget(origin).quoted() + " AUTO_INCREMENT = "
                                + source.counter(origin));
            }
        }
    }

    /** The load itself empties any other table. */
    private static boolean isKeyed(Table table) {
        return !table.versioned() && table.uniqueKeys().stream().anyMatch(key -> !key.nullable());
    }

    private Progress.Step step(Source.Piece piece) {
        return Progress.Step.loading(
                onTarget(piece.table()),
                piece.slice().partition(),
                piece.slice().number());
    }

    private SchemaObject onTarget(SchemaObject origin) {
        return options.schema().isEmpty() ? origin : new SchemaObject(origin.kind(), options.schema(), origin.name());
    }
}
