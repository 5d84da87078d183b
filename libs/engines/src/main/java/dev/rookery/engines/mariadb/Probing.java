package dev.rookery.engines.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.Column;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.Probe;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.mariadb.wire.RawConnection;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.util.ArrayList;
import java.util.List;

/** Probes that travel ahead of a read. Their replies come first, and decide whether its rows are passed on. */
final class Probing implements ResultSink {
    // A longer request could wait for a server that is itself waiting for its first replies to be read.
    private static final int MOST_CHARACTERS = 8 * 1024;
    private static final StatementShape REPORT = StatementShape.of("SHOW".getBytes(UTF_8), Syntax.of(Dialect.MARIADB));

    private final List<Probe> probes;
    private final ResultSink results;
    private boolean failed;

    Probing(List<Probe> probes, ResultSink results) {
        this.probes = probes;
        this.results = results;
    }

    static boolean fit(List<Probe> probes, SqlStatement statement) {
        long size = statement.sql().length;
        for (Probe probe : probes) {
            size += probe.query().length();
        }
        for (Parameter parameter : statement.parameters()) {
            size += parameter instanceof Parameter.Text(String text) ? text.length() : Long.BYTES;
        }
        return size <= MOST_CHARACTERS;
    }

    List<RawConnection.Question> questions() {
        List<RawConnection.Question> questions = new ArrayList<>();
        for (Probe probe : probes) {
            TextRow.Collector answer = new TextRow.Collector();
            questions.add(new RawConnection.Question(
                    probe.query(),
                    new DecodedResults(REPORT, answer, null),
                    () -> failed |= !probe.passes().test(answer.rows())));
        }
        return questions;
    }

    /** Whether one was answered and did not pass. */
    boolean failed() {
        return failed;
    }

    @Override
    public RowSink startResultSet(List<Column> columns) {
        return failed ? new TextRow.Collector(0) : results.startResultSet(columns);
    }
}
