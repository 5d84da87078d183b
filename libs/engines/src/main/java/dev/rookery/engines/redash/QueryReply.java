package dev.rookery.engines.redash;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JsonNode;

/**
 * A reply that holds a result or a job. Redash sends a result whole, and its rows may come before its columns, so the
 * wanted rows are kept and the rest are skipped unbuilt. A number keeps the digits that it came with.
 */
final class QueryReply {
    private static final Cell NULL = new Cell(JsonToken.VALUE_NULL, "");

    private record Cell(JsonToken kind, String text) {}

    private final JsonParser json;
    private final int rowsWanted;
    private final List<Map<String, Cell>> rows = new ArrayList<>();
    private @Nullable JsonNode columns;
    private @Nullable JsonNode job;
    private boolean hasRows;
    private boolean truncated;

    /** @param rowsWanted 0 for all */
    QueryReply(JsonParser json, int rowsWanted) {
        this.json = json;
        this.rowsWanted = rowsWanted == 0 ? Integer.MAX_VALUE : rowsWanted;
        json.nextToken();
        eachField(this::readField);
    }

    Optional<JsonNode> job() {
        return Optional.ofNullable(job);
    }

    /** Whether Redash says that it has left rows out itself. */
    boolean truncated() {
        return truncated;
    }

    void sendTo(ResultSink results) {
        if (columns == null || !columns.isArray() || !hasRows) {
            throw RedashApi.notRedash();
        }
        List<Column> header = columns.valueStream()
                .map(column -> new Column(column.path("name").asString(""), type(column), Set.of()))
                .toList();
        RowSink sink = results.startResultSet(header);
        for (Map<String, Cell> row : rows) {
            if (!sink.startRow(
                    row.values().stream().mapToInt(cell -> cell.text().length()).sum())) {
                return;
            }
            header.forEach(column -> send(row.getOrDefault(column.label(), NULL), sink));
            sink.endRow();
        }
    }

    private void readField(String name) {
        switch (name) {
            case "job" -> job = json.readValueAsTree();
            case "query_result", "data" -> eachField(this::readField);
            case "columns" -> columns = json.readValueAsTree();
            case "rows" -> readRows();
            case "truncated" -> truncated = json.currentToken() == JsonToken.VALUE_TRUE;
            default -> json.skipChildren();
        }
    }

    private void readRows() {
        hasRows = json.isExpectedStartArrayToken();
        while (hasRows && json.nextToken() != JsonToken.END_ARRAY) {
            if (rows.size() < rowsWanted) {
                Map<String, Cell> row = new HashMap<>();
                eachField(name -> row.put(name, cell()));
                rows.add(row);
            } else {
                json.skipChildren();
            }
        }
    }

    private void eachField(Consumer<String> reader) {
        if (!json.isExpectedStartObjectToken()) {
            throw RedashApi.notRedash();
        }
        for (String name = json.nextName(); name != null; name = json.nextName()) {
            json.nextToken();
            reader.accept(name);
        }
    }

    private Cell cell() {
        JsonToken kind = json.currentToken();
        if (!kind.isStructStart()) {
            return kind == JsonToken.VALUE_NULL ? NULL : new Cell(kind, json.getString());
        }
        StringWriter text = new StringWriter();
        try (JsonGenerator copy = dev.rookery.contracts.Json.MAPPER.createGenerator(text)) {
            for (int depth = 0; ; json.nextToken()) {
                JsonToken token = json.currentToken();
                if (token.isNumeric()) {
                    copy.writeNumber(json.getString());
                } else {
                    copy.copyCurrentEvent(json);
                }
                depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
                if (depth == 0) {
                    break;
                }
            }
        }
        return new Cell(kind, text.toString());
    }

    private static void send(Cell cell, RowSink sink) {
        if (cell.kind() == JsonToken.VALUE_NULL) {
            sink.nullValue();
        } else if (cell.kind().isBoolean()) {
            sink.bool(cell.kind() == JsonToken.VALUE_TRUE);
        } else if (cell.kind() == JsonToken.VALUE_NUMBER_INT && cell.text().length() < 19) {
            sink.integer(Long.parseLong(cell.text()));
        } else {
            byte[] text = cell.text().getBytes(UTF_8);
            sink.text(text, 0, text.length);
        }
    }

    private static Column.Type type(JsonNode column) {
        return switch (column.path("type").asString("")) {
            case "integer" -> Column.Type.BIGINT;
            case "float" -> Column.Type.DECIMAL;
            case "boolean" -> Column.Type.BOOLEAN;
            case "date" -> Column.Type.DATE;
            case "datetime" -> Column.Type.DATETIME;
            default -> Column.Type.STRING;
        };
    }
}
