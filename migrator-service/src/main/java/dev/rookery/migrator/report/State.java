package dev.rookery.migrator.report;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The content of state.json.
 *
 * @param runId marks the schemas that the migration makes, and names its locks on both servers
 * @param steps by id, in their order
 */
public record State(
        int version,
        Instant createdAt,
        Map<String, Entry> steps,
        String mode,
        @Nullable String fingerprint,
        boolean completed,
        String runId) {
    static final int VERSION = 1;

    public enum Status {
        PENDING,
        RUNNING,
        DONE,
        FAILED,
        WAITING,
        SKIPPED;

        public boolean isSettled() {
            return this == DONE || this == SKIPPED;
        }
    }

    public record Entry(Status status, ObjectNode meta) {}
}
