package dev.rookery.bench;

import dev.rookery.testing.TestingServer;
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

/** Times the same queries on several servers and on plain JDBC, in turns, so that a noisy moment hits them alike. */
final class Race implements AutoCloseable {
    private static final int ROUNDS = 10;
    private static final String ID_COLUMN = "tag";

    /** Each row of a table that is raced on has a {@code tag} that no other has, by which answers are checked. */
    record Query(String label, String table, int tableRows, int rows, int calls) {
        String sql(Random random) {
            int first = 1 + random.nextInt(tableRows - rows + 1);
            return "SELECT * FROM " + table + " WHERE id "
                    + (rows == 1 ? "= " + first : "BETWEEN " + first + " AND " + (first + rows - 1));
        }
    }

    private final List<Contender> contenders;
    private final int ours;
    private final List<Contender.Session> sessions = new ArrayList<>();
    private final Connection jdbc;

    /** The first of {@code ours} is the one that the ratio is for. */
    Race(TestingServer server, List<Contender> ours, List<Contender> peers) throws IOException, SQLException {
        this.ours = ours.size();
        contenders = Stream.concat(ours.stream(), peers.stream()).toList();
        for (Contender contender : contenders) {
            sessions.add(contender.start());
        }
        jdbc = server.connect();
        jdbc.setCatalog("bench");
    }

    void header() {
        Report.header(Stream.of(
                        Stream.of("Work"),
                        contenders.stream().map(Contender::name),
                        Stream.of("Plain JDBC", "Best peer ÷ Rookery"))
                .flatMap(names -> names)
                .toList());
    }

    /** With {@code warmUp}, as many calls again go first and are not counted. */
    void time(Query query, boolean warmUp) throws Exception {
        List<Samples> samples =
                Stream.generate(Samples::new).limit(sessions.size()).toList();
        Samples floor = new Samples();
        Random random = new Random(query.label().hashCode());
        for (int round = warmUp ? -ROUNDS : 0; round < ROUNDS; round++) {
            List<String> batch = Stream.generate(() -> query.sql(random))
                    .limit(query.calls() / ROUNDS)
                    .toList();
            List<String> lastTags = List.of();
            for (String sql : batch) {
                long start = System.nanoTime();
                lastTags = readAll(sql);
                (round < 0 ? new Samples() : floor).add(System.nanoTime() - start);
            }
            for (int i = 0; i < sessions.size(); i++) {
                for (String sql : batch) {
                    (round < 0 ? new Samples() : samples.get(i))
                            .add(sessions.get(i).query(sql));
                }
                String text = sessions.get(i).client().replyText();
                if (!text.contains(lastTags.getFirst()) || !text.contains(lastTags.getLast())) {
                    throw new IllegalStateException(contenders.get(i).name() + " left rows out of " + batch.getLast());
                }
            }
        }
        row(
                query.label(),
                samples.stream().map(Samples::medianMillis).toList(),
                Report::millis,
                Report.millis(floor.medianMillis()));
    }

    void countCharacters(String label, String sql) throws IOException {
        List<Double> counts = new ArrayList<>();
        for (Contender.Session session : sessions) {
            session.query(sql);
            counts.add((double) session.client().replyText().length());
        }
        row(label, counts, count -> "%,.0f".formatted(count), "");
    }

    void peakMemory() throws IOException {
        List<Double> peaks = new ArrayList<>();
        for (Contender.Session session : sessions) {
            peaks.add(session.client().peakMegabytes());
        }
        row("Peak memory after all that", peaks, peak -> "%.0f MB".formatted(peak), "");
    }

    void timeStart(int starts) throws Exception {
        List<Samples> samples =
                Stream.generate(Samples::new).limit(contenders.size()).toList();
        for (int run = 0; run < starts; run++) {
            for (int i = 0; i < contenders.size(); i++) {
                long start = System.nanoTime();
                try (WireClient client = new WireClient(contenders.get(i).process())) {
                    client.open();
                    samples.get(i).add(System.nanoTime() - start);
                }
            }
        }
        row("Spawn to tools/list", samples.stream().map(Samples::medianMillis).toList(), Report::millis, "");
    }

    @Override
    public void close() throws SQLException {
        sessions.forEach(Contender.Session::close);
        jdbc.close();
    }

    private List<String> readAll(String sql) throws SQLException {
        try (Statement statement = jdbc.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            int columns = rows.getMetaData().getColumnCount();
            int tag = rows.findColumn(ID_COLUMN);
            List<String> tags = new ArrayList<>();
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    String value = rows.getString(column);
                    if (column == tag) {
                        tags.add(value);
                    }
                }
            }
            return tags;
        }
    }

    private void row(String label, List<Double> values, Function<Double, String> format, String floor) {
        List<String> cells = new ArrayList<>(List.of(label));
        values.stream().map(format).forEach(cells::add);
        cells.addAll(List.of(
                floor, Report.ratio(Collections.min(values.subList(ours, values.size())), values.getFirst())));
        Report.row(cells);
    }
}
