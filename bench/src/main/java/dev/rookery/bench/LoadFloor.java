package dev.rookery.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.mariadb.wire.ColumnDefinition;
import dev.rookery.engines.mariadb.wire.RawConnection;
import dev.rookery.engines.mariadb.wire.RawResults;
import dev.rookery.engines.mariadb.wire.RowBatch;
import dev.rookery.testing.TestingServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** A load whose client costs nothing: every row is in memory, in key order and in the cheapest form that a server takes. */
final class LoadFloor {
    private static final int THREADS = 4;
    private static final int BATCH_ROWS = 2_000;

    private record Table(String name, SplitDefinition definition, int width, List<RowBatch> batches) {}

    private final List<Table> tables = new ArrayList<>();

    LoadFloor(TestingServer source, List<String> names) throws SQLException {
        try (Connection connection = source.connect();
                Statement statement = connection.createStatement()) {
            statement.setFetchSize(BATCH_ROWS);
            for (String name : names) {
                try (ResultSet rows = statement.executeQuery("SELECT * FROM shop." + name)) {
                    tables.add(new Table(
                            name,
                            SplitDefinition.of(source, name),
                            rows.getMetaData().getColumnCount(),
                            batches(rows)));
                }
            }
        }
        tables.sort(Comparator.comparing(table -> -table.definition().keys().size()));
    }

    void load(TestingServer target) throws Exception {
        target.execute("CREATE DATABASE shop");
        List<Callable<Table>> jobs = new ArrayList<>();
        for (Table table : tables) {
            target.execute("USE shop", table.definition().withoutKeys());
            int size = table.batches().size();
            // Sessions that append to one table without a key only wait for each other.
            int parts = table.definition().withoutKeys().contains("PRIMARY KEY") ? THREADS : 1;
            AtomicInteger left = new AtomicInteger(parts);
            for (int part = 0; part < parts; part++) {
                List<RowBatch> share = table.batches().subList(size * part / parts, size * (part + 1) / parts);
                jobs.add(() -> insert(target, table, share, left));
            }
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            for (Future<Table> job : threads.invokeAll(jobs)) {
                job.get();
            }
        }
    }

    /** The floor of a copy: the same load, while the source sends each row and nobody looks at it. */
    void loadWhileReading(TestingServer source, TestingServer target) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            List<Future<Table>> reads = tables.stream()
                    .map(table -> threads.submit(() -> read(source, table)))
                    .toList();
            load(target);
            for (Future<Table> read : reads) {
                read.get();
            }
        }
    }

    private static Table read(TestingServer source, Table table) throws SQLException {
        try (Connection connection = source.connect()) {
            new RawConnection(connection.unwrap(org.mariadb.jdbc.Connection.class))
                    .execute(("SELECT * FROM shop." + table.name()).getBytes(UTF_8), List.of(), true, new NoRows());
        }
        return table;
    }

    private static Table insert(TestingServer target, Table table, List<RowBatch> share, AtomicInteger left)
            throws SQLException {
        byte[] insert = "INSERT INTO %s VALUES (%s)"
                .formatted(table.name(), String.join(",", Collections.nCopies(table.width(), "?")))
                .getBytes(UTF_8);
        try (Connection connection = target.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("USE shop");
            statement.execute("SET foreign_key_checks = 0, check_constraint_checks = 0, autocommit = 0");
            RawConnection raw = new RawConnection(connection.unwrap(org.mariadb.jdbc.Connection.class));
            for (RowBatch batch : share) {
                raw.executeBatch(insert, batch, new NoRows());
            }
            statement.execute("COMMIT");
            if (left.decrementAndGet() == 0 && !table.definition().keys().isEmpty()) {
                statement.execute(table.definition().addingKeys());
            }
        }
        return table;
    }

    private static List<RowBatch> batches(ResultSet rows) throws SQLException {
        List<RowBatch.Type> types = new ArrayList<>();
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            types.add(
                    switch (rows.getMetaData().getColumnType(column)) {
                        case Types.DOUBLE -> RowBatch.Type.DOUBLE;
                        case Types.TIMESTAMP -> RowBatch.Type.DATETIME;
                        case Types.VARBINARY -> RowBatch.Type.BYTES;
                        default -> RowBatch.Type.TEXT;
                    });
        }
        List<RowBatch> batches = new ArrayList<>();
        for (int count = 0; rows.next(); count++) {
            if (count % BATCH_ROWS == 0) {
                batches.add(new RowBatch(types.stream()
                        .map(type -> type == RowBatch.Type.TEXT ? RowBatch.Type.BYTES : type)
                        .toList()));
            }
            for (int column = 1; column <= types.size(); column++) {
                add(batches.getLast(), types.get(column - 1), rows, column);
            }
            batches.getLast().endRow();
        }
        return batches;
    }

    private static void add(RowBatch batch, RowBatch.Type type, ResultSet rows, int column) throws SQLException {
        if (rows.getString(column) == null) {
            batch.addNull();
        } else if (type == RowBatch.Type.DOUBLE) {
            batch.addDouble(rows.getDouble(column));
        } else if (type == RowBatch.Type.DATETIME) {
            LocalDateTime at = rows.getObject(column, LocalDateTime.class);
            batch.addDateTime(
                    at.getYear(),
                    at.getMonthValue(),
                    at.getDayOfMonth(),
                    at.getHour(),
                    at.getMinute(),
                    at.getSecond(),
                    at.get(ChronoField.MICRO_OF_SECOND));
        } else {
            byte[] value = type == RowBatch.Type.BYTES
                    ? rows.getBytes(column)
                    : rows.getString(column).getBytes(UTF_8);
            batch.add(value, 0, value.length);
        }
    }

    private static final class NoRows implements RawResults {
        @Override
        public void startResultSet(List<ColumnDefinition> columns, boolean binaryProtocol) {}

        @Override
        public boolean wantsRow(int packetBytes) {
            return false;
        }

        @Override
        public void row(ReadableByteBuf packet) {}
    }
}
