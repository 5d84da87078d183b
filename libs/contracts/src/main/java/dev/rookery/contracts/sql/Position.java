package dev.rookery.contracts.sql;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A place in a script: line and column count from 1, the column in code points.
 *
 * @param file the real path of the included file that they count in; null in the script itself
 */
public record Position(
        int line,
        int column,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String file) {}
