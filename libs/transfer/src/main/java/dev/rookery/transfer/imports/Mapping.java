package dev.rookery.transfer.imports;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where each field of a file's rows goes.
 *
 * @param computed SQL for the columns that have no field of their own
 */
record Mapping(List<Field> fields, Map<Column, String> computed) {
    /** Starts the text of a warning that a decoding provokes. The field's position follows. */
    static final String UNDECODABLE = "rookery cannot decode ";

    private static final Set<Column.Family> SAME_IN_ANY_CHARSET = EnumSet.of(
            Column.Family.INTEGER,
            Column.Family.DECIMAL,
            Column.Family.FLOATING,
            Column.Family.TEMPORAL,
            Column.Family.BYTES);

    /**
     * @param column null if the field only sets a variable
     * @param decoding UNHEX, FROM_BASE64 or an expression; empty if the field is the value
     */
    record Field(String name, @Nullable Column column, String decoding) {
        static Field of(Column column) {
            return new Field(column.name(), column.generated() ? null : column, "");
        }

        /** The column that gets the field's text as it is. */
        @Nullable
        Column plainTarget() {
            return decoding.isEmpty() ? column : null;
        }

        String quoted() {
            return Names.quote(name);
        }
    }

    static Mapping of(List<Column> columns) {
        return new Mapping(columns.stream().map(Field::of).toList(), Map.of());
    }

    /** As the options say, and else every column that is not generated. */
    static Mapping byPosition(TargetTable target, ImportOptions options) {
        Table table = target.table();
        if (options.columns().isEmpty()) {
            return of(options.isJson() ? List.of(documentColumn(target)) : table.storedColumns());
        }
        Map<Column, String> decodings = new LinkedHashMap<>();
        options.decodeColumns().forEach((name, sql) -> decodings.put(column(table, name, "decodeColumns"), sql));
        List<Field> fields = new ArrayList<>();
        Set<Column> taken = new HashSet<>();
        for (ImportOptions.Entry entry : options.columns()) {
            if (entry.variable()) {
                fields.add(new Field(entry.name(), null, ""));
                continue;
            }
            Column column = column(table, entry.name(), "columns");
            if (!taken.add(column)) {
                throw invalid("The option columns names " + column.quoted() + " twice.", "Name it once.");
            }
            String decoding = decodings.remove(column);
            fields.add(decoding == null ? Field.of(column) : new Field(column.name(), column, decoding));
        }
        decodings.forEach((column, sql) -> {
            if (isFunction(sql)) {
                throw invalid("decodeColumns names " + column.quoted() + ", which columns does not.", "Add it there.");
            }
        });
        return new Mapping(fields, decodings);
    }

    boolean fills(Column column) {
        return fields.stream().anyMatch(field -> column.equals(field.column()));
    }

    /** All of the LOAD DATA statement that follows the table's name. */
    String clauses(RowFormat format, String charset) {
        List<String> targets = new ArrayList<>();
        List<String> assignments = new ArrayList<>();
        for (Field field : fields) {
            Column column = field.column();
            String value = column == null ? "" : value(field, column, targets.size(), charset);
            targets.add((column == null || !value.isEmpty() ? "@" : "") + field.quoted());
            if (!value.isEmpty()) {
                assignments.add(field.quoted() + " = " + value);
            }
        }
        computed.forEach((column, sql) -> assignments.add(column.quoted() + " = (" + sql + ")"));
        for (int i = 0; i < fields.size() && !assignments.isEmpty(); i++) {
            Column column = fields.get(i).plainTarget();
            // With a SET clause that leaves it out, the server renumbers a zero whatever sql_mode says.
            if (column != null && column.autoIncrement()) {
                targets.set(i, "@" + column.quoted());
                assignments.addFirst(column.quoted() + " = @" + column.quoted());
            }
        }
        // The server still validates each value, but reads the stream faster.
        boolean asBytes = charset.equals("binary")
                || (charset.equals("utf8mb4")
                        && computed.isEmpty()
                        && fields.stream().allMatch(Mapping::needsNoConversion));
        return "CHARACTER SET %s %s (%s)%s"
                .formatted(
                        asBytes ? "binary" : Names.quote(charset),
                        format.loadDataClauses(),
                        String.join(",", targets),
                        assignments.isEmpty() ? "" : " SET " + String.join(",", assignments));
    }

    /** Empty if the field goes straight into its column. */
    private static String value(Field field, Column column, int position, String charset) {
        String variable = "@" + field.quoted();
        if (isFunction(field.decoding())) {
            // Both functions give NULL for text that they cannot read, and may not warn. The cast does.
            return "COALESCE(%1$s(%2$s), CAST(NULLIF(CAST(CONCAT('%3$s%4$d', LEFT(%2$s, 0)) AS SIGNED), 0) AS BINARY))"
                    .formatted(field.decoding(), variable, UNDECODABLE, position);
        }
        if (!field.decoding().isEmpty()) {
            return "(" + field.decoding() + ")";
        }
        return charset.equals("binary") && column.family() == Column.Family.JSON
                ? "CONVERT(" + variable + " USING utf8mb4)"
                : "";
    }

    private static boolean needsNoConversion(Field field) {
        Column column = field.plainTarget();
        return column == null
                ? field.decoding().isEmpty() || isFunction(field.decoding())
                : SAME_IN_ANY_CHARSET.contains(column.family())
                        || column.charset().equals("utf8mb4");
    }

    private static boolean isFunction(String decoding) {
        return List.of("UNHEX", "FROM_BASE64").contains(decoding.toUpperCase(Locale.ROOT));
    }

    private static Column documentColumn(TargetTable target) {
        List<Column> stored = target.table().storedColumns();
        List<Column> candidates = stored.size() == 1
                ? stored
                : stored.stream().filter(target::isJson).toList();
        if (candidates.size() != 1) {
            throw invalid(
                    "%s has %s, so it is not clear which column takes the documents."
                            .formatted(target.quoted(), Names.count(candidates.size(), "JSON column")),
                    "Name it in the option columns.");
        }
        return candidates.getFirst();
    }

    private static Column column(Table table, String name, String option) {
        return table.column(name)
                .orElseThrow(() -> invalid(
                        "The option %s names %s, which %s does not have."
                                .formatted(option, Names.quote(name), table.id().quoted()),
                        table.columns().stream()
                                .map(Column::quoted)
                                .collect(Collectors.joining(", ", "Its columns are ", "."))));
    }

    private static RookeryException invalid(String problem, String advice) {
        return new RookeryException(ErrorCode.INVALID_ARGUMENT, problem, advice);
    }
}
