package dev.rookery.bench;

import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times the same queries on several servers and on plain JDBC, in turns, so that a noisy moment hits them alike. */
final class Race implements AutoCloseable {
    private static final int ROUNDS = 10;
    private static final List<String> NO_FLOOR = List.of("", "");

    /**
     * Each row of a table that is raced on has a {@code tag} that no other has. {@code plainValues} look the same in
     * Rookery's replies as through JDBC; {@code large} replies pass Rookery's default caps.
     */
    record Query(String label, String table, int tableRows, int rows, int calls, boolean plainValues, boolean large) {
        String sql(Random random) {
            int first = 1 + random.nextInt(tableRows - rows + 1);
            return "SELECT * FROM " + table + " WHERE id "
                    + (rows == 1 ? "= " + first : "BETWEEN " + first + " AND " + (first + rows - 1));
        }

        @Nullable
        Integer limit() {
            return large ? rows : null;
        }
    }

    /** What plain JDBC read, in order. */
    private record Answer(List<String> tags, List<String> values) {}

    private interface Figure {
        double of(Contender.Session session) throws IOException;
    }

    private final List<Contender> contenders;
    private final int ours;
    private final List<Contender.Session> sessions = new ArrayList<>();
    private final Connection jdbc;
    private final Relay relay;

    /** The ratios are for the first two of {@code ours}. Prints the table's header. */
    Race(Database database, List<Contender> ours, List<Contender> peers) throws IOException, SQLException {
        this.ours = ours.size();
        contenders = Stream.concat(ours.stream(), peers.stream()).toList();
        for (Contender contender : contenders) {
            sessions.add(contender.start());
        }
        jdbc = database.connect();
        relay = new Relay(database);
        Report.header(Stream.of(
                        Stream.of("Work"),
                        contenders.stream().map(Contender::name),
                        Stream.of("Plain JDBC", "JDBC through a pipe"),
                        ours.stream().limit(2).map(each -> "Best peer ÷ " + each.name()))
                .flatMap(names -> names)
                .toList());
    }

    /** With {@code warmUp}, as many calls again go first and are not counted. The last reply of each turn is checked. */
    void time(Query query, boolean warmUp) throws Exception {
        List<Samples> samples = newSamples();
        Samples floor = new Samples();
        Samples relayed = new Samples();
        Random random = new Random(query.label().hashCode());
        for (int round = warmUp ? -ROUNDS : 0; round < ROUNDS; round++) {
            List<String> batch = Stream.generate(() -> query.sql(random))
                    .limit(query.calls() / ROUNDS)
                    .toList();
            // Untimed, so that whoever goes first does not pay for bringing the rows into the server's cache.
            Answer last = new Answer(List.of(), List.of());
            for (String sql : batch) {
                last = readAll(sql);
            }
            for (String sql : batch) {
                (round < 0 ? new Samples() : floor).time(() -> readAll(sql));
            }
            for (String sql : batch) {
                (round < 0 ? new Samples() : relayed).time(() -> relay.query(sql));
            }
            for (int i = 0; i < sessions.size(); i++) {
                for (String sql : batch) {
                    (round < 0 ? new Samples() : samples.get(i))
                            .add(sessions.get(i).query(sql, query.limit()));
                }
                check(sessions.get(i), query, last);
            }
        }
        row(
                query.label(),
                medians(samples),
                Report::millis,
                List.of(Report.millis(floor.medianMillis()), Report.millis(relayed.medianMillis())));
    }

    void countCharacters(Query query) throws IOException, SQLException {
        String sql = query.sql(new Random(0));
        Answer answer = readAll(sql);
        measure("Characters of text for " + query.label(), "%,.0f", session -> {
            session.query(sql, query.limit());
            check(session, query, answer);
            return session.client().replyText().length();
        });
    }

    void countToolBytes() throws IOException {
        measure("Bytes of tools/list", "%,.0f", session -> session.client().listTools());
    }

    void peakMemory() throws IOException {
        measure(
                "Peak memory after all that",
                "%.0f MB",
                session -> session.client().peakMegabytes());
    }

    void timeStart(Query first, int starts) throws Exception {
        List<Samples> listed = newSamples();
        List<Samples> answered = newSamples();
        String sql = first.sql(new Random(0));
        Answer answer = readAll(sql);
        for (int run = 0; run < starts; run++) {
            for (int i = 0; i < contenders.size(); i++) {
                long start = System.nanoTime();
                try (WireClient client = new WireClient(contenders.get(i).process())) {
                    client.open();
                    listed.get(i).add(System.nanoTime() - start);
                    Contender.Session session = contenders.get(i).connect(client);
                    session.query(sql, first.limit());
                    answered.get(i).add(System.nanoTime() - start);
                    check(session, first, answer);
                }
            }
        }
        row("Spawn to tools/list", medians(listed), Report::millis, NO_FLOOR);
        row("Spawn to the first row", medians(answered), Report::millis, NO_FLOOR);
    }

    @Override
    public void close() throws SQLException {
        sessions.forEach(Contender.Session::close);
        relay.close();
        jdbc.close();
    }

    /** The peers write dates and decimals in ways of their own, so they are held to the tags. */
    private static void check(Contender.Session session, Query query, Answer answer) {
        if (answer.tags().size() != query.rows()) {
            throw new IllegalStateException("JDBC read " + answer.tags().size() + " rows for " + query.label());
        }
        String text = session.client().replyText();
        int at = 0;
        for (String value : session.contender().ours() && query.plainValues() ? answer.values() : answer.tags()) {
            at = text.indexOf(value, at);
            if (at < 0) {
                throw new IllegalStateException("%s left %s out of %s: %.500s"
                        .formatted(session.contender().name(), value, query.label(), text));
            }
            at += value.length();
        }
    }

    private Answer readAll(String sql) throws SQLException {
        try (Statement statement = jdbc.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            int columns = rows.getMetaData().getColumnCount();
            int tag = rows.findColumn("tag");
            Answer answer = new Answer(new ArrayList<>(), new ArrayList<>());
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    String value = rows.getString(column);
                    if (value != null) {
                        answer.values().add(value);
                    }
                    if (column == tag) {
                        answer.tags().add(value);
                    }
                }
            }
            return answer;
        }
    }

    private List<Samples> newSamples() {
        return Stream.generate(Samples::new).limit(contenders.size()).toList();
    }

    private static List<Double> medians(List<Samples> samples) {
        return samples.stream().map(Samples::medianMillis).toList();
    }

    private void measure(String label, String format, Figure figure) throws IOException {
        List<Double> values = new ArrayList<>();
        for (Contender.Session session : sessions) {
            values.add(figure.of(session));
        }
        row(label, values, format::formatted, NO_FLOOR);
    }

    private void row(String label, List<Double> values, Function<Double, String> format, List<String> floors) {
        double best = Collections.min(values.subList(ours, values.size()));
        List<String> cells = new ArrayList<>(List.of(label));
        values.stream().map(format).forEach(cells::add);
        cells.addAll(floors);
        values.stream().limit(Math.min(2, ours)).forEach(value -> cells.add(Report.ratio(best, value)));
        Report.row(cells);
    }
}
