package dev.rookery.db.output;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Encodes the result sets of one statement as their rows arrive, within the caps of the call. */
public final class ResultEncoder implements ResultSink {
    // A procedure can return sets in a loop, and even an empty set takes room.
    private static final int MOST_SETS = 200;
    private static final int FEW_ROWS = 100;

    /**
     * @param pageSize set when the caller pages
     * @param limited the statement was given a LIMIT one above what is shown
     */
    public record Options(
            OutputFormat format,
            boolean columnMetadata,
            @Nullable Integer pageSize,
            boolean limited) {}

    private final Options options;
    private final ReplyCaps caps;
    private final List<RowSet> sets = new ArrayList<>(1);
    private @Nullable RowSetWriter open;
    private long setsLeftOut;

    public ResultEncoder(Options options, ReplyCaps caps) {
        this.options = options;
        this.caps = caps;
    }

    @Override
    public RowSink startResultSet(List<Column> columns) {
        closeSet();
        if (sets.size() >= MOST_SETS) {
            setsLeftOut++;
            return new JsonRows(columns, new Options(OutputFormat.JSON, false, 0, false), caps);
        }
        open = switch (options.format()) {
            case JSON -> new JsonRows(columns, options, caps);
            case TABLE -> new TextRows(columns, options, caps, new GridLayout(columns));
            case MARKDOWN -> new TextRows(columns, options, caps, new MarkdownLayout());
            case CSV -> new TextRows(columns, options, caps, new CsvLayout());
        };
        return open;
    }

    public List<RowSet> finish() {
        closeSet();
        return sets;
    }

    @Override
    public int rowsWanted() {
        int shown = Math.min(caps.rows(), requireNonNullElse(options.pageSize(), Integer.MAX_VALUE));
        return options.limited() && shown <= FEW_ROWS ? 0 : shown + 1;
    }

    public Optional<String> note() {
        return setsLeftOut == 0
                ? Optional.empty()
                : Optional.of(setsLeftOut + " result sets after the first " + MOST_SETS + " are left out.");
    }

    private void closeSet() {
        if (open != null) {
            sets.add(open.finish());

            open = null;
        }
    }
}
