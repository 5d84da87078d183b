package dev.rookery.gateway.tenant;

import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.RookeryException;
import dev.rookery.gateway.mcp.McpRouter;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;

/**
 * Each user's own set of tools, made on the first request. Tools of one user hold nothing of another's, so isolation
 * does not rest on a check in each of them. Thread-safe.
 */
public final class Tenants implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Tenants.class.getName());
    private static final long REVIEW_MILLIS = 200;
    private static final Duration TIME_TO_STOP_QUERIES = Duration.ofSeconds(2);

    private final UserStore users;
    private final BiFunction<User, BooleanSupplier, McpRouter> equip;
    private final Map<UUID, Tenant> byUser = new ConcurrentHashMap<>();
    private final ScheduledExecutorService reviews = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("tenants").factory());

    /** Lasts while the user stays enabled and keeps the same default role. */
    private final class Tenant {
        private final User user;
        private final McpRouter router;
        private volatile boolean ended;

        Tenant(User user) {
            this.user = user;
            router = equip.apply(user, this::isInForce);
        }

        boolean isInForce() {
            return !ended
                    && users.get()
                            .withId(user.id())
                            .filter(now -> !now.disabled() && Objects.equals(now.defaultRole(), user.defaultRole()))
                            .isPresent();
        }

        void end() {
            ended = true;
            if (byUser.remove(user.id(), this)) {
                LOG.info(() -> "Ending the connections of " + user + ", whose access has changed");
                router.withdraw();
            }
        }
    }

    /** @param equip makes a user's tools; their connections end when the condition turns false */
    @SuppressWarnings("FutureReturnValueIgnored")
    public Tenants(UserStore users, BiFunction<User, BooleanSupplier, McpRouter> equip) {
        this.users = users;
        this.equip = equip;
        reviews.scheduleWithFixedDelay(this::review, REVIEW_MILLIS, REVIEW_MILLIS, TimeUnit.MILLISECONDS);
    }

    public UserStore users() {
        return users;
    }

    public McpRouter routerOf(User user) {
        Tenant known = byUser.get(user.id());
        if (known != null && !known.isInForce()) {
            known.end();
        }
        return byUser.computeIfAbsent(user.id(), id -> new Tenant(user)).router;
    }

    @Override
    public void close() {
        reviews.shutdownNow();
        byUser.values().forEach(tenant -> tenant.router.cancelAll(Duration.ZERO));
        long deadline = System.nanoTime() + TIME_TO_STOP_QUERIES.toNanos();
        byUser.values().forEach(tenant -> tenant.router.cancelAll(Duration.ofNanos(deadline - System.nanoTime())));
    }

    /** A user who is shut out sends no next request, and may have a long script running. */
    private void review() {
        try {
            byUser.values().stream().filter(tenant -> !tenant.isInForce()).forEach(Tenant::end);
        } catch (RookeryException unreadable) {
            LOG.fine("Requests are refused until users.json can be read");
        }
    }
}
