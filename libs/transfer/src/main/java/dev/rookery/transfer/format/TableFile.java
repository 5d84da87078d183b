package dev.rookery.transfer.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of a table's JSON file.
 *
 * @param basenames by partition; if there are any, the data is in their files
 * @param history Rookery's own addition, which other loaders ignore
 */
public record TableFile(
        Layout options,
        List<String> triggers,
        Boolean includesData,
        Boolean includesDdl,
        String extension,
        boolean chunking,
        @Nullable String compression,
        @Nullable List<String> primaryIndex,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> partitions,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> basenames,
        @Nullable String where,
        @Nullable History history) {
    /** Stands where a partition's name would, for the files that hold every version of every row. */
    public static final String HISTORY = "@history";

    /** Other loaders parse this as import options, so it has no key of ours. */
    public record Layout(
            String schema,
            String table,
            List<String> columns,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> decodeColumns,
            @Nullable String defaultCharacterSet,
            String fieldsTerminatedBy,
            String fieldsEnclosedBy,
            boolean fieldsOptionallyEnclosed,
            String fieldsEscapedBy,
            String linesTerminatedBy) {
        public Layout {
            requireNonNull(schema, "options.schema");
            requireNonNull(table, "options.table");
            columns = requireNonNullElse(columns, List.of());
            decodeColumns = requireNonNullElse(decodeColumns, Map.of());
            fieldsTerminatedBy = requireNonNullElse(fieldsTerminatedBy, RowFormat.DEFAULT.fieldsTerminatedBy());
            fieldsEnclosedBy = requireNonNullElse(fieldsEnclosedBy, RowFormat.DEFAULT.fieldsEnclosedBy());
            fieldsEscapedBy = requireNonNullElse(fieldsEscapedBy, RowFormat.DEFAULT.fieldsEscapedBy());
            linesTerminatedBy = requireNonNullElse(linesTerminatedBy, RowFormat.DEFAULT.linesTerminatedBy());
        }

        public RowFormat format() {
            return new RowFormat(
                    fieldsTerminatedBy, fieldsEnclosedBy, fieldsOptionallyEnclosed, fieldsEscapedBy, linesTerminatedBy);
        }
    }

    /** Each row has the table's columns and then these two. The end of a current row is NULL, as its value varies by server. */
    public record History(int version, String basename, String rowStart, String rowEnd) {
        public static final int VERSION = 1;

        public History {
            requireNonNull(basename, "history.basename");
            requireNonNull(rowStart, "history.rowStart");
            requireNonNull(rowEnd, "history.rowEnd");
        }
    }

    public TableFile {
        requireNonNull(options, "options");
        triggers = requireNonNullElse(triggers, List.of());
        includesData = requireNonNullElse(includesData, true);
        includesDdl = requireNonNullElse(includesDdl, true);
        extension = requireNonNullElse(extension, "tsv");
        partitions = requireNonNullElse(partitions, List.of());
        basenames = requireNonNullElse(basenames, Map.of());
    }
}
