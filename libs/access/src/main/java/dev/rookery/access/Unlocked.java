package dev.rookery.access;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The credentials that this process holds, in memory only: those of its own environment, and each caller's from the
 * unlock call. Callers' sets stay apart, so that one's key never meets another's account. Thread-safe.
 */
public final class Unlocked {
    private static final int MOST_SETS = 256;
    private static final Credentials OWN = Credentials.of(System.getenv());
    /** The most recently offered first. */
    private static final Deque<Credentials> GIVEN = new ArrayDeque<>();

    private static volatile CompletableFuture<Boolean> nextOffer = new CompletableFuture<>();

    private Unlocked() {}

    /** Keeps a set, and returns it with its id. The same values get the same id again. */
    public static synchronized Credentials add(Credentials offered) {
        Optional<Credentials> known = GIVEN.stream()
                .filter(set -> set.variables().equals(offered.variables()))
                .findFirst();
        Credentials kept =
                known.orElseGet(() -> new Credentials(UUID.randomUUID().toString(), offered.variables()));
        GIVEN.remove(kept);
        GIVEN.addFirst(kept);
        if (known.isPresent()) {
            return kept;
        }
        if (GIVEN.size() > MOST_SETS) {
            GIVEN.removeLast();
        }
        CompletableFuture<Boolean> due = nextOffer;
        nextOffer = new CompletableFuture<>();
        due.complete(true);
        return kept;
    }

    /** The set that the unlock call gave this id; for any other id, this process's own variables. */
    public static Credentials of(String id) {
        return all().stream().filter(set -> set.id().equals(id)).findFirst().orElse(OWN);
    }

    /**
     * The variables that a task began with. After a restart: the newest of the same names for the same storage.
     *
     * @throws RookeryException {@link ErrorCode#LOCKED} while no caller has brought them
     */
    public static Credentials redeem(Credentials.Receipt receipt) {
        List<Credentials> fitting = all().stream()
                .map(set -> set.only(receipt.names()::contains))
                .filter(set -> set.receipt().names().equals(receipt.names())
                        && set.receipt().place().equals(receipt.place()))
                .toList();
        return fitting.stream()
                .filter(set -> set.id().equals(receipt.id()))
                .findFirst()
                .or(() -> fitting.stream().findFirst())
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.LOCKED,
                        "The task began with %s, which are kept in memory only."
                                .formatted(String.join(", ", receipt.names())),
                        "Set them for the same storage, then run `rookery tasks` or call any util tool."));
    }

    /** Repeats {@code work} after each new offer for as long as it is locked, and tells {@code waiting} why. */
    @SuppressWarnings("try")
    public static <T> T await(Supplier<T> work, Cancellation cancellation, Consumer<RookeryException> waiting) {
        while (true) {
            CompletableFuture<Boolean> wake = nextOffer.copy();
            try {
                return work.get();
            } catch (RookeryException e) {
                if (e.code() != ErrorCode.LOCKED) {
                    throw e;
                }
                waiting.accept(e);
            }
            try (Cancellation.Registration registration = cancellation.onCancel(() -> wake.complete(false))) {
                wake.join();
            }
            cancellation.throwIfCancelled();
        }
    }

    /** Each value that is known for a variable: this process's own first, then the callers' from the latest on. */
    public static List<Secret> values(String name) {
        return Stream.concat(Stream.of(OWN), all().stream())
                .flatMap(set -> set.get(name).stream())
                .distinct()
                .toList();
    }

    private static synchronized List<Credentials> all() {
        return Stream.concat(GIVEN.stream(), Stream.of(OWN)).toList();
    }
}
