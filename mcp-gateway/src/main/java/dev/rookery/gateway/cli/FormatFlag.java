package dev.rookery.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Settings;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.output.OutputFormat;
import dev.rookery.db.output.ReplyCaps;
import dev.rookery.db.output.ResultEncoder;
import dev.rookery.engines.Column;
import dev.rookery.engines.RowSink;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** How a command prints rows: in the formats of the tools, by the same code. */
final class FormatFlag {
    private static final int MOST_ROWS = 1_000_000;
    private static final int MOST_BYTES = 256 * 1024 * 1024;
    /** A person is not a model, and may want a large result. It is held in memory. */
    static final Settings.Limits LIMITS =
            new Settings.Limits(MOST_ROWS, MOST_BYTES, MOST_ROWS, MOST_BYTES, Integer.MAX_VALUE, Integer.MAX_VALUE);

    @Option(names = "--format", paramLabel = "FORMAT", description = "table (default), markdown, csv or json.")
    private String typed = "table";

    OutputFormat format() {
        return switch (typed.toLowerCase(Locale.ROOT)) {
            case "table", "plain" -> OutputFormat.TABLE;
            case "markdown", "md" -> OutputFormat.MARKDOWN;
            case "csv" -> OutputFormat.CSV;
            case "json" -> OutputFormat.JSON;
            default ->
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "--format has an unknown value.",
                        "Give table, markdown, csv or json.");
        };
    }

    /** A list of objects, of which a text format shows these keys. */
    void print(JsonNode objects, List<String> keys, PrintWriter out) {
        if (format() == OutputFormat.JSON) {
            out.println(objects.toPrettyString());
            return;
        }
        ResultEncoder encoder =
                new ResultEncoder(new ResultEncoder.Options(format(), false, null, false), ReplyCaps.of(LIMITS, false));
        RowSink rows = encoder.startResultSet(keys.stream()
                .map(key -> new Column(key, Column.Type.STRING, Set.of()))
                .toList());
        for (JsonNode object : objects) {
            rows.startRow(0);
            for (String key : keys) {
                byte[] text = object.path(key).asString("").getBytes(UTF_8);
                rows.text(text, 0, text.length);
            }
            rows.endRow();
        }
        printTable(String.valueOf(encoder.finish().getFirst().table()), out);
    }

    /** The text of a result set, ended by one line break. */
    static void printTable(String table, PrintWriter out) {
        out.print(table);
        out.print(table.endsWith("\n") ? "" : "\n");
        out.flush();
    }
}
