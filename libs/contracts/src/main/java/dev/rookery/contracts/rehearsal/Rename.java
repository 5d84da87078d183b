package dev.rookery.contracts.rehearsal;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A removed and an added object that look alike.
 *
 * @param table of a column; null for a table
 * @param sql renames it, which keeps the data. The diff's own script drops and adds
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Rename(@Nullable String table, String from, String to, String sql) {}
