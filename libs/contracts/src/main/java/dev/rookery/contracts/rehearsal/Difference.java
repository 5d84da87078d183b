package dev.rookery.contracts.rehearsal;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a second schema differs from a first.
 *
 * @param kind such as {@code table}, {@code column} or {@code foreign key}
 * @param table of a part of a table, or a trigger
 * @param from with {@code to}: the definition of a part; a whole object's is in the script
 * @param dataLoss what making the change loses, or may
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Difference(
        Change change,
        String kind,
        @Nullable String table,
        String name,
        @Nullable String from,
        @Nullable String to,
        @Nullable String dataLoss) {
    public enum Change {
        ADDED,
        REMOVED,
        CHANGED;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
