package dev.rookery.gateway.http;

import dev.rookery.gateway.mcp.ClientSession;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The sessions of clients that opened with {@code initialize}. Thread-safe. */
final class HttpSessions {
    // Few clients say goodbye. One whose session has been dropped gets 404 and opens another.
    private static final int MOST_SESSIONS = 10_000;

    private final Map<String, ClientSession> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    synchronized String add(ClientSession session) {
        if (leastRecentFirst.size() >= MOST_SESSIONS) {
            leastRecentFirst.values().stream()
                    .filter(ClientSession::isIdle)
                    .findFirst()
                    .ifPresent(leastRecentFirst.values()::remove);
        }
        String id = UUID.randomUUID().toString();
        leastRecentFirst.put(id, session);
        return id;
    }

    synchronized Optional<ClientSession> find(String id) {
        return Optional.ofNullable(leastRecentFirst.get(id));
    }

    synchronized void remove(String id) {
        leastRecentFirst.remove(id);
    }
}
