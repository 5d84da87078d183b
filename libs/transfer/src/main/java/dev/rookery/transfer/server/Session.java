package dev.rookery.transfer.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.mariadb.MariaDbConnector;
import dev.rookery.engines.mariadb.Severance;
import dev.rookery.engines.mariadb.wire.ColumnDefinition;
import dev.rookery.engines.mariadb.wire.RawConnection;
import dev.rookery.engines.mariadb.wire.RawResults;
import dev.rookery.engines.mariadb.wire.Reply;
import dev.rookery.engines.mariadb.wire.RowBatch;
import dev.rookery.transfer.sql.Names;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** One connection of a transfer. Results come as stored, in no other character set. Only {@link #sever} is thread-safe. */
@SuppressWarnings("try")
public final class Session implements AutoCloseable {
    public static final int LOCK_WAIT_SECONDS = 300;

    // No limit that the server sets for everyday sessions may cut a result short or end a long transfer.
    private static final String SETTINGS = """
            SET NAMES utf8mb4, character_set_results = binary, autocommit = 1, sql_mode = 'ALLOW_INVALID_DATES',
            sql_quote_show_create = 1, sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_safe_updates = 0,
            sql_auto_is_null = 0, net_read_timeout = 604800, net_write_timeout = 604800, wait_timeout = 604800,
            lock_wait_timeout = %d""".formatted(LOCK_WAIT_SECONDS);

    private final Endpoint endpoint;
    private final MariaDbConnector.Link link;
    private final RawConnection raw;
    private final ServerVersion version;
    private boolean midCommand;

    private interface Call<T> {
        T make() throws SQLException;
    }

    Session(Endpoint endpoint) {
        this.endpoint = endpoint;
        // The flag only tells the server that we can send. Nothing here opens a file that the server names.
        link = MariaDbConnector.link(endpoint, Map.of("allowLocalInfile", Boolean.toString(!endpoint.readOnly())));
        raw = new RawConnection(link.connection());
        version =
                ServerVersion.parse(link.connection().getContext().getVersion().getVersion());
    }

    void configure() {
        execute(SETTINGS
                + (version.isMariaDb(10, 3)
                        ? ", max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0, idle_write_transaction_timeout = 0"
                        : "")
                + (version.isMySql(5, 7) ? ", max_execution_time = 0" : "")
                + (version.isMySql(8, 0)
                        ? ", information_schema_stats_expiry = 0, print_identified_with_as_hex = 1"
                        : ""));
    }

    public ServerVersion version() {
        return version;
    }

    public long id() {
        return link.connection().getThreadId();
    }

    public void use(String schema) {
        execute("USE " + Names.quote(schema));
    }

    public void execute(String sql) {
        execute(sql.getBytes(UTF_8));
    }

    /** Returns the number of warnings. */
    public int execute(byte[] sql) {
        return call(() -> raw.query(sql, new Rows())).warningCount();
    }

    public List<Row> query(String sql) {
        Rows rows = new Rows();
        read(sql, rows);
        return rows.rows;
    }

    /** The first column of each row. */
    public List<String> column(String sql) {
        return query(sql).stream().map(row -> row.text(0)).toList();
    }

    public String value(String sql) {
        return query(sql).getFirst().text(0);
    }

    /** If the reader throws, the session is spent. */
    public void read(String sql, ValueReader reader) {
        read(sql, (RawResults) reader);
    }

    /** A proxy or a full cache may refuse to prepare the query. Then this returns false, having read nothing. */
    public boolean readBinary(String sql, ValueReader reader) {
        try {
            call(() -> raw.execute(sql.getBytes(UTF_8), List.of(), false, reader));
            return true;
        } catch (RookeryException e) {
            if (!raw.refusedToPrepare() || e.code() != ErrorCode.STATEMENT_FAILED) {
                throw e;
            }
            return false;
        }
    }

    /**
     * Whether {@link #insert} works here, for batches of up to 16 MiB. A log of statements cannot record one, and unlike
     * LOAD DATA it reads values by the session's character set and mode, which sessionInitSql may have changed.
     */
    public boolean takesBatches() {
        return raw.takesBatches() && value("""
                        SELECT @@max_allowed_packet >= 16777216 AND @@max_prepared_stmt_count >= 1000
                          AND NOT (@@log_bin AND @@binlog_format = 'STATEMENT')
                          AND @@character_set_client = 'utf8mb4' AND @@character_set_connection = 'utf8mb4'
                          AND NOT FIND_IN_SET('EMPTY_STRING_IS_NULL', @@sql_mode)""").equals("1");
    }

    public Reply insert(String sql, RowBatch rows) {
        return call(() -> raw.executeBatch(sql.getBytes(UTF_8), rows, new Rows()));
    }

    /** Starts a LOAD DATA LOCAL. Nothing else may run until the upload is finished. */
    public Upload upload(String sql) {
        Upload upload = new Upload(call(() -> raw.upload(sql.getBytes(UTF_8))));
        midCommand = true;
        return upload;
    }

    /** The data of one LOAD DATA LOCAL. */
    public final class Upload {
        private final RawConnection.Upload stream;

        private Upload(RawConnection.Upload stream) {
            this.stream = stream;
        }

        public void write(byte[] bytes, int offset, int length) {
            call(() -> {
                stream.write(bytes, offset, length);
                return stream;
            });
            midCommand = true;
        }

        public Reply finish() {
            return call(() -> stream.finish(new Rows()));
        }
    }

    void sever() {
        link.severance().sever();
    }

    /** The server rolls back what is not committed, and releases the session's locks. */
    @Override
    public void close() {
        if (midCommand) {
            sever();
        }
        try (Severance.Use use = link.severance().use()) {
            link.connection().close();
        } catch (SQLException e) {
            sever();
        }
    }

    private void read(String sql, RawResults results) {
        call(() -> raw.query(sql.getBytes(UTF_8), results));
    }

    private <T> T call(Call<T> call) {
        midCommand = true;
        try (Severance.Use use = link.severance().use()) {
            T result = call.make();
            midCommand = false;
            return result;
        } catch (SQLException e) {
            midCommand = false;
            throw Errors.translate(e, endpoint);
        }
    }

    private static final class Rows implements RawResults {
        private final List<Row> rows = new ArrayList<>();
        private int columns;

        @Override
        public void startResultSet(List<ColumnDefinition> definitions, boolean binaryProtocol) {
            columns = definitions.size();
        }

        @Override
        public boolean wantsRow(int packetBytes) {
            return true;
        }

        @Override
        public void row(ReadableByteBuf packet) {
            List<byte @Nullable []> values = new ArrayList<>(columns);
            for (int i = 0; i < columns; i++) {
                Integer length = packet.readLength();
                values.add(length == null ? null : packet.readBytes(length));
            }
            rows.add(new Row(values));
        }
    }
}
