package dev.rookery.transfer.imports;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Loads the chunks a round at a time: each on a session of its own, and then commits them in the files' order. So what
 * is loaded is always a start of the input, whatever fails.
 */
final class Rounds implements AutoCloseable {
    private final Crew crew;
    private final Consumer<Session> prepare;
    private final ChunkLoad.Context context;
    private final Deque<FileImport> unread;
    /** Read and not yet committed, in order. */
    private final List<Chunk> waiting = new ArrayList<>();
    // Platform threads: an interrupt must not close a socket.
    private final ExecutorService threads = Executors.newThreadPerTaskExecutor(
            Thread.ofPlatform().daemon().name("import-", 0).factory());

    private int width;
    private long tableRows;
    /** Thrown once the chunks before it are loaded. */
    private @Nullable RookeryException readFailure;

    /** @param tableRows how many the table has now, if that is known */
    Rounds(Crew crew, Consumer<Session> prepare, ChunkLoad.Context context, List<FileImport> files, long tableRows) {
        this.crew = crew;
        this.prepare = prepare;
        this.context = context;
        this.tableRows = tableRows;
        unread = new ArrayDeque<>(files);
        width = context.options().threads();
    }

    void run() {
        while (hasChunk(0)) {
            crew.checkGoing();
            if (context.target().table().transactional()) {
                round();
            } else {
                loadForGood(new ChunkLoad(context, crew.lead(), waiting.getFirst()));
            }
        }
        if (readFailure != null) {
            throw readFailure;
        }
    }

    @Override
    public void close() {
        threads.close();
        waiting.forEach(Chunk::close);
        unread.forEach(FileImport::close);
    }

    private void round() {
        boolean beside = width > 1 && waiting.getFirst().origin().wire().atOnce();
        List<ChunkLoad> loads = new ArrayList<>();
        List<CompletableFuture<Optional<Trouble>>> outcomes = new ArrayList<>();
        // The last look ahead reads the next round's first chunk while this one loads.
        for (int i = 0;
                hasChunk(i)
                        && (i == 0 || (beside && waiting.get(i).origin().wire().atOnce()))
                        && hasSession(i);
                i++) {
            ChunkLoad load = new ChunkLoad(context, crew.workers().get(i), waiting.get(i));
            loads.add(load);
            outcomes.add(CompletableFuture.supplyAsync(() -> load.tryWhole(beside), threads));
        }
        CompletableFuture.allOf(outcomes.toArray(CompletableFuture<?>[]::new))
                .exceptionally(thrownInTurn -> null)
                .join();
        for (int i = 0; i < loads.size(); i++) {
            Optional<Trouble> trouble = outcome(outcomes.get(i));
            if (trouble.isPresent()) {
                for (int later = i + 1; later < loads.size(); later++) {
                    outcome(outcomes.get(later));
                    loads.get(later).rollBack();
                }
                width = 1;
                loads.get(i).loadAlone(trouble);
                commit(loads.get(i));
                return;
            }
            commit(loads.get(i));
        }
    }

    private void commit(ChunkLoad load) {
        crew.checkGoing();
        announce(load);
        load.commit();
        done(load);
    }

    /** For a table without transactions, in which each row stays as soon as it arrives. */
    private void loadForGood(ChunkLoad load) {
        load.rehearse();
        long before = tableRows;
        announce(load);
        Optional<Trouble> trouble = load.tryWhole(false);
        if (trouble.isPresent()) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "%s has no transactions, and met rows of %s with: %s"
                            .formatted(
                                    context.target().quoted(),
                                    load.chunk().origin().file(),
                                    context.target()
                                            .shown(
                                                    trouble.get().code(),
                                                    trouble.get().message())),
                    "Check its triggers, and what else writes to it.");
        }
        // The rehearsal could not know which rows the table's own would replace or keep out.
        tableRows = before;
        announce(load);
        load.commit();
        done(load);
    }

    private void announce(ChunkLoad load) {
        FileImport file = load.chunk().origin();
        tableRows = tableRows == Checkpoint.UNKNOWN ? tableRows : tableRows + load.added();
        file.checkpoint()
                .beginCommit(
                        load.chunk().end(),
                        load.skipped(),
                        load.deleted(),
                        tableRows,
                        context.target().knowsRepeats(file.wire().mapping()));
    }

    private void done(ChunkLoad load) {
        load.chunk().origin().checkpoint().endCommit();
        waiting.removeFirst().close();
    }

    private boolean hasChunk(int index) {
        while (waiting.size() <= index && readFailure == null && !unread.isEmpty()) {
            try {
                unread.getFirst().nextChunk(context.stage()).ifPresentOrElse(waiting::add, unread::removeFirst);
            } catch (RookeryException e) {
                readFailure = e;
            }
        }
        return index < waiting.size();
    }

    /** The threads are an upper limit, so a server that takes no more connections makes the rounds narrower. */
    private boolean hasSession(int index) {
        if (index < width && index == crew.workers().size()) {
            try {
                crew.hire(1, prepare);
            } catch (RookeryException e) {
                width = index;
                if (e.code() != ErrorCode.CANCELLED) {
                    context.attempt()
                            .note("Going on with %d connections: %s"
                                    .formatted(width, e.failure().problem()));
                }
            }
        }
        return index < width;
    }

    private static Optional<Trouble> outcome(CompletableFuture<Optional<Trouble>> ended) {
        try {
            return ended.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException known ? known : e;
        }
    }
}
