package dev.rookery.db.output;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.engines.Column;
import dev.rookery.tools.EncodedJson;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One result set of a reply: {@code columns} and {@code rows} as JSON, or {@code table} and {@code rowCount} as text.
 *
 * @param hasMorePages present only when the statement was paged
 * @param truncated only ever true
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RowSet(
        @Nullable List<String> columns,
        @Nullable EncodedJson rows,
        @Nullable EncodedJson table,
        @Nullable Integer rowCount,
        @Nullable List<ColumnMetadata> columnMetadata,
        @Nullable List<String> maskedColumns,
        @Nullable Boolean hasMorePages,
        @Nullable Boolean truncated,
        @Nullable String note,
        @JsonIgnore int size) {

    public record ColumnMetadata(Column.Type type, Set<Column.Flag> flags) {}
}
