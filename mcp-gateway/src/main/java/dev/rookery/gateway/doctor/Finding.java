package dev.rookery.gateway.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.rookery.contracts.RookeryException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What one check saw.
 *
 * @param fix null when all is well
 */
public record Finding(
        Verdict verdict,
        String subject,
        String detail,
        @Nullable String fix) {

    public enum Verdict {
        OK,
        /** Rookery works, but less well than it could. */
        NOTE,
        FAILED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding ok(String subject, String detail) {
        return new Finding(Verdict.OK, subject, detail, null);
    }

    static Finding note(String subject, String detail, String fix) {
        return new Finding(Verdict.NOTE, subject, detail, fix);
    }

    static Finding failed(String subject, String detail, String fix) {
        return new Finding(Verdict.FAILED, subject, detail, fix);
    }

    static Finding failed(String subject, RookeryException cause) {
        return failed(
                subject, cause.failure().problem().strip(), cause.failure().advice());
    }
}
