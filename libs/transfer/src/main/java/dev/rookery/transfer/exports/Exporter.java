package dev.rookery.transfer.exports;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Summary;
import dev.rookery.transfer.Throttle;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.exports.ExportedColumns.Field;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileStore;
import dev.rookery.transfer.option.ExportOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.NamedTable;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the rows of one table or view into one file, from one query. The file appears whole or not at all. */
public final class Exporter {
    private final FileStore store;
    private final String fileName;
    private final ExportOptions options;
    private final Attempt attempt;

    public Exporter(FileStore store, String fileName, ExportOptions options, Attempt attempt) {
        this.store = store;
        this.fileName = fileName;
        this.options = options;
        this.attempt = attempt;
    }

    /** Reads {@code t} or {@code s.t} as a schema, which may be empty, and a name. */
    public static List<String> tableName(String typed) {
        List<String> parts = Names.split(typed, '.', "`");
        if (parts.isEmpty() || parts.size() > 2 || parts.contains("")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"" + typed + "\" is not the name of a table.",
                    "Write table or schema.table, with backticks around a name that holds a dot.");
        }
        return parts.size() == 1 ? List.of("", parts.getFirst()) : parts;
    }

    /** @param table as {@link #tableName} gives it */
    public Summary export(Endpoint from, List<String> table) {
        attempt.begin("Initializing");
        if (!options.overwrite() && store.exists(fileName)) {
            // The summary is saved just before the file gets its name, so that file is this task's own.
            Optional<Summary> earlier = Summary.read(attempt.stateFolder());
            return earlier.orElseThrow(this::taken);
        }
        try (Crew crew = new Crew(from, "r", attempt)) {
            Session session = crew.open();
            if (options.tzUtc()) {
                session.execute("SET time_zone = '+00:00'");
            }
            session.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
            session.execute("START TRANSACTION");
            return write(from, session, NamedTable.find(session, table.getFirst(), table.getLast()));
        }
    }

    private Summary write(Endpoint from, Session session, NamedTable source) {
        String rows = "FROM %s%s WHERE (%s)"
                .formatted(
                        source.quoted(),
                        options.partitions().isEmpty()
                                ? ""
                                : " PARTITION (" + Names.quoteAll(options.partitions()) + ")",
                        options.where().isEmpty() ? "TRUE" : options.where());
        ExportMask mask = ExportMask.of(from, source, rows);
        return mask.withholdingErrors(() -> write(
                session,
                source,
                rows + order(source, mask),
                new ExportedColumns(session, rows, options, attempt).of(source, mask)));
    }

    private Summary write(Session session, NamedTable source, String rows, List<Field> fields) {
        String query = "SELECT SQL_NO_CACHE %s %s"
                .formatted(fields.stream().map(Field::expression).collect(Collectors.joining(",")), rows);
        boolean whole = options.where().isEmpty() && options.partitions().isEmpty();
        Stage stage = attempt.begin(
                "Dumping data",
                Stage.Unit.ROWS,
                whole && source.table() != null ? source.table().rows() : 0);
        try (FileStore.Staged file = store.stage(fileName, attempt.id())) {
            Totals totals;
            try (OutputStream output = options.compression().pack(file.output())) {
                Output sink = new Output(output, stage);
                RowWriter writer = new RowWriter(fields, options, sink);
                if (options.sheet()) {
                    writer.header(names(session, fields), options.escapeFormulas());
                }
                session.read(query, writer);
                noteMarks(writer.finish());
                totals = new Totals(stage.current() - (options.sheet() ? 1 : 0), sink.bytes);
            }
            attempt.cancellation().throwIfCancelled();
            // Before the name and the summary vouch for the bytes.
            file.sync();
            Summary summary = Summary.ofExport(totals, importOptions(source, fields));
            summary.save(attempt.stateFolder());
            file.publish(options.overwrite());
            store.sync(List.of());
            return summary;
        } catch (FileAlreadyExistsException e) {
            throw taken();
        } catch (IOException e) {
            throw store.failure("write", fileName, e);
        }
    }

    /** InnoDB has its rows in this order anyway. Without the clause it may read a covering index instead. */
    private static String order(NamedTable source, ExportMask mask) {
        Table table = source.table();
        if (table != null
                && table.uniqueKeys().stream()
                        .filter(Table.Key::isPrimary)
                        .flatMap(key -> key.columns().stream())
                        .anyMatch(column -> mask.of(column).isProtected())) {
            // The stored order would rank the protected values.
            return " ORDER BY RAND()";
        }
        return table == null || !table.engine().equals("InnoDB")
                ? ""
                : table.uniqueKeys().stream()
                        .filter(key -> key.isPrimary() && key.ordered())
                        .map(key -> key.columns().stream()
                                .map(column -> source.quoted() + "." + column.quoted())
                                .collect(Collectors.joining(",", " ORDER BY ", "")))
                        .findFirst()
                        .orElse("");
    }

    /** In the file's character set. */
    private List<byte[]> names(Session session, List<Field> fields) {
        String charset = options.characterSet().equals("binary") ? "utf8mb4" : options.characterSet();
        Row names = session.query(fields.stream()
                        .map(field -> "CONVERT(%s USING %s)"
                                .formatted(Names.literal(field.column().name()), Names.quote(charset)))
                        .collect(Collectors.joining(",", "SELECT ", "")))
                .getFirst();
        return IntStream.range(0, fields.size()).mapToObj(names::bytes).toList();
    }

    private void noteMarks(long count) {
        if (count > 0) {
            attempt.note(
                    "An apostrophe was put before %s that a spreadsheet would run as a formula. An import takes it off again; escapeFormulas: false writes none."
                            .formatted(Names.count(count, "value")));
        }
    }

    private ObjectNode importOptions(NamedTable source, List<Field> fields) {
        ObjectNode result =
                Json.MAPPER.createObjectNode().put("schema", source.schema()).put("table", source.name());
        result.put("characterSet", options.characterSet());
        if (options.sheet()) {
            return result.put("escapeFormulas", options.escapeFormulas());
        }
        result.setAll(DumpJson.MAPPER.<ObjectNode>valueToTree(options.format()));
        result.put("skipRows", 0);
        ArrayNode columns = result.putArray("columns");
        for (Field field : fields) {
            columns.add(field.column().name());
            if (!field.decoding().isEmpty()) {
                result.withObjectProperty("decodeColumns").put(field.column().name(), field.decoding());
            }
            if (field.column().dataType().equals("timestamp")) {
                result.put("tzUtc", options.tzUtc());
            }
        }
        return result;
    }

    private RookeryException taken() {
        return new RookeryException(
                ErrorCode.CONFLICT,
                "%s/%s exists, and was left as it is.".formatted(store, fileName),
                "Name another file, or set the option overwrite.");
    }

    private final class Output implements DataSink {
        private final OutputStream file;
        private final Stage stage;
        private final Throttle throttle = new Throttle(options.maxRate(), attempt.cancellation());
        private long bytes;

        Output(OutputStream file, Stage stage) {
            this.file = file;
            this.stage = stage;
        }

        @Override
        public void write(byte[] text, int offset, int length) {
            try {
                file.write(text, offset, length);
            } catch (IOException e) {
                throw store.failure("write", fileName, e);
            }
            bytes += length;
            throttle.pass(length);
        }

        @Override
        public void atRowEnd(long newRows) {
            stage.advance(newRows);
        }
    }
}
