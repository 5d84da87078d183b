package dev.rookery.transfer.server;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.Address;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The sessions that one attempt has on one server. Each holds a named lock, by which a later attempt finds and ends it.
 * After a cancel or a failure no new work starts, and what still runs when the grace is over is killed.
 */
@SuppressWarnings("FutureReturnValueIgnored") // They are timers.
public final class Crew implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Crew.class.getName());
    private static final int MOST_SESSIONS = 70;

    private final Endpoint endpoint;
    private final Attempt attempt;
    private final String lockPrefix;
    private final List<Session> opened = new CopyOnWriteArrayList<>();
    private final List<Session> workers = new ArrayList<>();
    private final BlockingQueue<Session> idle = new LinkedBlockingQueue<>();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();
    private final CompletableFuture<Boolean> overdue = new CompletableFuture<>();
    private final Cancellation.Registration onCancel;
    private int nextSlot;
    private boolean mayHavePredecessors = true;

    /** @param side tells the two crews of a copy apart */
    public Crew(Endpoint endpoint, String side, Attempt attempt) {
        this.endpoint = endpoint;
        this.attempt = attempt;
        lockPrefix = "rookery:" + attempt.id() + ":" + side;
        overdue.thenAccept(late -> {
            if (late) {
                killLater(opened);
            }
        });
        onCancel = attempt.cancellation().onCancel(this::startGrace);
    }

    /** For an attempt whose id is new, so that no earlier one can have left sessions. */
    public static Crew ofOnlyAttempt(Endpoint endpoint, String side, Attempt attempt) {
        Crew crew = new Crew(endpoint, side, attempt);
        crew.mayHavePredecessors = false;
        return crew;
    }

    /** Opens the working sessions. */
    public void hire(int count, Consumer<Session> prepare) {
        for (int i = 0; i < count; i++) {
            Session session = open();
            prepare.accept(session);
            workers.add(session);
            idle.add(session);
        }
    }

    /** A session that takes no share of the work. It closes with the crew. */
    public Session open() {
        checkGoing();
        Session session = new Session(endpoint);
        opened.add(session);
        session.configure();
        if (nextSlot == 0 && mayHavePredecessors) {
            endPredecessors(session);
        }
        if (!lock(session, lockPrefix + nextSlot++, 0)) {
            throw superseded();
        }
        return session;
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** The session for what is done between parallel steps. */
    public Session lead() {
        return workers.getFirst();
    }

    public List<Session> workers() {
        return List.copyOf(workers);
    }

    /** Whether the server is on this machine, going by its address. */
    public boolean isLocal() {
        return !(endpoint.uri().address() instanceof Address.Tcp tcp)
                || List.of("localhost", "127.0.0.1", "::1").contains(tcp.host());
    }

    /** Whether another crew's sessions are on the same server, whatever the two addresses say. */
    public boolean sharesServerWith(Crew other) {
        return !lead().value("SELECT IS_USED_LOCK(" + Names.literal(other.lockPrefix + 0) + ")")
                .isEmpty();
    }

    public static boolean lock(Session session, String name, int waitSeconds) {
        return session.value("SELECT GET_LOCK(%s, %d)".formatted(Names.literal(name), waitSeconds))
                .equals("1");
    }

    /** Works through the items in order, on all sessions at once. The first failure is thrown when all have stopped. */
    public <T> void forEach(List<T> items, BiConsumer<Session, T> work) {
        forEach(items, workers.size(), work);
    }

    public <T> void forEach(List<T> items, int mostSessions, BiConsumer<Session, T> work) {
        Queue<T> queue = new ConcurrentLinkedQueue<>(items);
        // Platform threads: the work is bound by the processor, and an interrupt must not close a socket.
        try (ExecutorService threads = Executors.newThreadPerTaskExecutor(
                Thread.ofPlatform().daemon().name("transfer-", 0).factory())) {
            for (Session session : workers.subList(0, Math.min(Math.min(mostSessions, workers.size()), items.size()))) {
                threads.execute(() -> drain(queue, session, work));
            }
        }
        checkGoing();
    }

    /** Lends a session to a thread of another crew, of which there are no more than sessions here. */
    public <R> R borrow(Function<Session, R> work) {
        Session session = idle.poll();
        if (session == null) {
            throw new IllegalStateException("No session is left");
        }
        // One whose work failed may be in the middle of a result, so it is not returned.
        R result = work.apply(session);
        idle.add(session);
        return result;
    }

    /** For a wait that is no work worth finishing: a cancel ends it at once. */
    @SuppressWarnings("try")
    public void waitFor(Session session, String sql) {
        try (Cancellation.Registration kill = attempt.cancellation().onCancel(() -> killLater(List.of(session)))) {
            session.execute(sql);
        } catch (RookeryException e) {
            attempt.cancellation().throwIfCancelled();
            throw e;
        }
    }

    /** Throws if no new work may start. */
    public void checkGoing() {
        attempt.cancellation().throwIfCancelled();
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }

    @Override
    public void close() {
        onCancel.close();
        overdue.complete(false);
        opened.forEach(Session::close);
    }

    private <T> void drain(Queue<T> queue, Session session, BiConsumer<Session, T> work) {
        try {
            for (T item = queue.poll(); item != null; item = queue.poll()) {
                checkGoing();
                work.accept(session, item);
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e instanceof RuntimeException known ? known : new IllegalStateException(e));
            // Its open transaction would keep the others waiting.
            session.sever();
            startGrace();
        }
    }

    private void startGrace() {
        overdue.completeOnTimeout(true, attempt.grace().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The server goes on with a statement whose client has left, so it is told too. It may be too stuck to hear. */
    private void killLater(List<Session> sessions) {
        Thread.ofPlatform().daemon().start(() -> {
            try (Session killer = new Session(endpoint)) {
                CompletableFuture.runAsync(killer::sever, CompletableFuture.delayedExecutor(10, TimeUnit.SECONDS));
                sessions.forEach(session -> kill(killer, Long.toString(session.id())));
            } catch (RookeryException e) {
                LOG.warning("Statements could not be killed: " + e.getMessage());
            } finally {
                sessions.forEach(Session::sever);
            }
        });
    }

    /** A session's locks go only after its rollback, so from then on it can write nothing. */
    private void endPredecessors(Session session) {
        List<String> names = IntStream.range(0, MOST_SESSIONS)
                .mapToObj(slot -> Names.literal(lockPrefix + slot))
                .toList();
        Row holders = session.query(names.stream()
                        .map(name -> "IS_USED_LOCK(" + name + ")")
                        .collect(Collectors.joining(",", "SELECT ", "")))
                .getFirst();
        List<Integer> held = IntStream.range(0, MOST_SESSIONS)
                .filter(slot -> !holders.isNull(slot))
                .boxed()
                .toList();
        held.forEach(slot -> kill(session, holders.text(slot)));
        for (int slot : held) {
            for (int second = 0; !lock(session, lockPrefix + slot, 1); second++) {
                checkGoing();
                if (second == 5) {
                    attempt.info("Waiting for the server to roll back the earlier attempt's work.");
                } else if (second > 12 * Session.LOCK_WAIT_SECONDS) {
                    throw superseded();
                }
            }
            session.execute("DO RELEASE_LOCK(" + names.get(slot) + ")");
        }
    }

    /** Ends another session, if it is still there. */
    public static void kill(Session killer, String id) {
        try {
            killer.execute("KILL CONNECTION " + id);
        } catch (RookeryException e) {
            if (Errors.numberOf(e) != Errors.UNKNOWN_THREAD) {
                throw e;
            }
        }
    }

    private RookeryException superseded() {
        return new RookeryException(
                ErrorCode.CONFLICT,
                "Another attempt at this task still has a session on " + endpoint.uri() + ".",
                "Wait until SHOW PROCESSLIST shows it gone, then start the task again.");
    }
}
