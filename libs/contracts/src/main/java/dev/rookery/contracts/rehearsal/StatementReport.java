package dev.rookery.contracts.rehearsal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How one statement of a rehearsed script went.
 *
 * @param sql its start
 * @param outcome {@code ok} or {@code failed}
 * @param rowsChanged as the server counts them; for an ALTER, the rows copied
 * @param algorithm with {@code blocksWrites}: how a table was altered, where the server tells
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record StatementReport(
        long line,
        String sql,
        String outcome,
        BigDecimal ms,
        @Nullable Long rowsChanged,
        @Nullable Algorithm algorithm,
        @Nullable Boolean blocksWrites,
        @Nullable List<String> warnings,
        @Nullable String error) {
    public enum Algorithm {
        INSTANT,
        IN_PLACE,
        COPY;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
