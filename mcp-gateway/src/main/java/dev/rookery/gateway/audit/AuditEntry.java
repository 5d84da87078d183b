package dev.rookery.gateway.audit;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The parts of a line of the audit log that {@code rookery audit} shows and filters by. */
public record AuditEntry(
        int v,
        Instant time,
        @Nullable String user,
        @Nullable String userId,
        String via,
        String tool,
        @Nullable String connection,
        @Nullable String uri,
        @Nullable String otherConnection,
        @Nullable String schema,
        @Nullable String object,
        @Nullable String file,
        @Nullable String statement,
        @Nullable Long rows,
        @Nullable Long affectedRows,
        BigDecimal ms,
        String outcome) {
    static final int VERSION = 1;

    public AuditEntry {
        if (v != VERSION) {
            throw new IllegalArgumentException("another version");
        }
        requireNonNull(time);
        requireNonNull(via);
        requireNonNull(tool);
        requireNonNull(ms);
        requireNonNull(outcome);
    }
}
