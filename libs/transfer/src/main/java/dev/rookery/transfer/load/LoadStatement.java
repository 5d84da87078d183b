package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.mariadb.wire.RowBatch;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.server.Coercions;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The LOAD DATA for one table.
 *
 * @param blobs for each field, whether a {@link BlobDecoder} must decode it on the way
 * @param insert does the same for rows that a {@link RowBatcher} has split; null if only the server can read them
 */
record LoadStatement(
        String target,
        String rest,
        RowFormat format,
        List<ValueWatch.Field> watched,
        List<Boolean> blobs,
        @Nullable Insert insert) {
    record Insert(String sql, List<RowBatcher.Field> fields) {}

    private static final Set<Column.Family> AS_DIGITS =
            EnumSet.of(Column.Family.INTEGER, Column.Family.DECIMAL, Column.Family.FLOATING, Column.Family.TEMPORAL);

    /** @param foreign the table's columns are not known to be the dump's, so they may be narrower */
    static LoadStatement of(
            DumpedTable dumped, Table table, boolean foreign, String charset, boolean history, ServerVersion version) {
        TableFile.Layout layout = dumped.file().options();
        List<String> fields = new ArrayList<>();
        List<String> assignments = new ArrayList<>();
        List<ValueWatch.Field> watched = new ArrayList<>();
        List<Boolean> blobs = new ArrayList<>();
        List<Column> columns = layout.columns().stream()
                .map(name -> table.column(name)
                        .orElseThrow(() -> new RookeryException(
                                ErrorCode.CONFLICT,
                                "The target's %s has no column %s.".formatted(table.id(), Names.quote(name)),
                                "Add the column, or replace the table with dropExistingObjects.")))
                .toList();
        List<String> decodings = layout.columns().stream()
                .map(name -> layout.decodeColumns().getOrDefault(name, ""))
                .toList();
        // The server still validates each value, but reads the stream without decoding it.
        boolean asBytes = charset.equals("binary")
                || (charset.equals("utf8mb4")
                        && IntStream.range(0, columns.size())
                                .allMatch(i -> needsNoConversion(columns.get(i), decodings.get(i))));
        for (int i = 0; i < columns.size(); i++) {
            Column column = columns.get(i);
            String decoding = decodings.get(i);
            String variable = "@" + column.quoted();
            boolean blob = asBytes
                    && layout.format().equals(RowFormat.DEFAULT)
                    && column.dataType().endsWith("blob")
                    && decoding.equals("FROM_BASE64");
            blobs.add(blob);
            if (decoding.isEmpty() || blob) {
                fields.add(column.quoted());
            } else {
                fields.add(variable);
                assignments.add(column.quoted() + " = "
                        + (isFunction(decoding) ? decoding + "(" + variable + ")" : "(" + decoding + ")"));
            }
            boolean blankable = column.dataType().equals("enum")
                    && Tokens.of(column.columnType()).group(1).stream()
                            .noneMatch(member -> member.name(0).isEmpty());
            watched.add(new ValueWatch.Field(
                    column, blankable, foreign && decoding.isEmpty() ? Coercions.ofStored(column) : null));
        }
        if (history) {
            TableFile.History period = requireNonNull(dumped.file().history());
            fields.addAll(List.of(Names.quote(period.rowStart()), "@`rookery end`"));
            assignments.add("%s = IFNULL(@`rookery end`, FROM_UNIXTIME(%s.999999))"
                    .formatted(Names.quote(period.rowEnd()), version.isMariaDb(11, 5) ? "4294967295" : "2147483647"));
        }
        if (!assignments.isEmpty()) {
            // With a SET clause that leaves it out, the server renumbers a zero whatever sql_mode says.
            columns.stream()
                    .filter(column -> column.autoIncrement() && fields.contains(column.quoted()))
                    .forEach(column -> assignments.add(column.quoted() + " = " + column.quoted()));
        }
        boolean splittable = !history
                && !columns.isEmpty()
                && charset.equals("utf8mb4")
                && layout.format().equals(RowFormat.DEFAULT)
                && decodings.stream().allMatch(decoding -> decoding.isEmpty() || decoding.equals("FROM_BASE64"));
        String readAs = asBytes ? "binary" : Names.quote(charset);
        return new LoadStatement(
                table.id().quoted(),
                "CHARACTER SET %s %s (%s)%s"
                        .formatted(
                                readAs,
                                layout.format().loadDataClauses(),
                                String.join(",", fields),
                                assignments.isEmpty() ? "" : " SET " + String.join(",", assignments)),
                layout.format(),
                watched,
                blobs,
                splittable ? insert(table, columns, decodings, watched) : null);
    }

    /** IGNORE turns errors into warnings, as LOCAL does. */
    private static Insert insert(
            Table table, List<Column> columns, List<String> decodings, List<ValueWatch.Field> watched) {
        return new Insert(
                "INSERT IGNORE INTO %s (%s) VALUES (%s)"
                        .formatted(
                                table.id().quoted(),
                                Names.quoteAll(
                                        columns.stream().map(Column::name).toList()),
                                String.join(",", Collections.nCopies(columns.size(), "?"))),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new RowBatcher.Field(
                                typeInBatch(columns.get(i), decodings.get(i)),
                                !decodings.get(i).isEmpty(),
                                watched.get(i).blankable()))
                        .toList());
    }

    private static RowBatch.Type typeInBatch(Column column, String decoding) {
        if (decoding.isEmpty() && column.isPlainFloating()) {
            return RowBatch.Type.DOUBLE;
        }
        if (decoding.isEmpty() && List.of("datetime", "timestamp").contains(column.dataType())) {
            return RowBatch.Type.DATETIME;
        }
        return needsNoConversion(column, decoding) ? RowBatch.Type.BYTES : RowBatch.Type.TEXT;
    }

    String sql(boolean replace) {
        return "LOAD DATA LOCAL INFILE 'rookery' " + (replace ? "REPLACE " : "") + "INTO TABLE " + target + " " + rest;
    }

    private static boolean needsNoConversion(Column column, String decoding) {
        return decoding.isEmpty()
                ? AS_DIGITS.contains(column.family()) || column.charset().equals("utf8mb4")
                : isFunction(decoding);
    }

    private static boolean isFunction(String decoding) {
        return decoding.equalsIgnoreCase("FROM_BASE64") || decoding.equalsIgnoreCase("UNHEX");
    }
}
