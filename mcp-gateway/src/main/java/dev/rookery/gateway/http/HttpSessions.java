package dev.rookery.gateway.http;

import dev.rookery.gateway.mcp.ClientSession;
import dev.rookery.tools.Caller;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The sessions of clients that opened with {@code initialize}. Thread-safe. */
final class HttpSessions {
    private record Owned(Caller.Login owner, ClientSession session) {}

    private final int most;
    private final Map<String, Owned> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    /** Few clients say goodbye. One whose session has been dropped past {@code most} gets 404 and opens another. */
    HttpSessions(int most) {
        this.most = most;
    }

    synchronized String add(Caller.Login owner, ClientSession session) {
        if (leastRecentFirst.size() >= most) {
            leastRecentFirst.values().stream()
                    .filter(owned -> owned.session().isIdle())
                    .findFirst()
                    .ifPresent(leastRecentFirst.values()::remove);
        }
        String id = UUID.randomUUID().toString();
        leastRecentFirst.put(id, new Owned(owner, session));
        return id;
    }

    /** Empty also for somebody else's. */
    synchronized Optional<ClientSession> find(String id, Caller.Login asker) {
        return Optional.ofNullable(leastRecentFirst.get(id))
                .filter(owned -> owned.owner().isSameAs(asker))
                .map(Owned::session);
    }

    synchronized void remove(String id) {
        leastRecentFirst.remove(id);
    }
}
