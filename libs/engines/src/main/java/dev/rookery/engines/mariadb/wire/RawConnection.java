package dev.rookery.engines.mariadb.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.StatementFailure;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Client;
import org.mariadb.jdbc.client.Completion;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.message.server.OkPacket;
import org.mariadb.jdbc.util.constants.Capabilities;

/**
 * Sends statements as bytes and streams rows as bytes, through the driver's message interface. JDBC itself cannot: it
 * takes SQL as a String, which spoils the blobs in a dump, and it turns dates into objects and back.
 *
 * <p>One thread at a time. If a {@link RawResults} throws, the reply is half read and the connection must be closed.
 */
public final class RawConnection {
    private static final int QUERY = 0x03;
    private static final int PREPARE = 0x16;
    private static final int EXECUTE = 0x17;
    private static final int CLOSE = 0x19;
    private static final int BULK_EXECUTE = 0xFA;
    private static final int INTERRUPTED = 1317;
    private static final int LAST_PREPARED = -1;
    private static final int MOST_DECIMAL_DIGITS = 65;
    private static final int MOST_DECIMAL_SCALE = 38;

    private final Client client;
    private final ReplyReader replies;
    // Closed with the next command, which saves a packet of its own.
    private ReplyReader.@Nullable Prepared spent;

    private boolean refusedToPrepare;
    private byte @Nullable [] prelude;
    private byte @Nullable [] postlude;
    private boolean postludeUnread;
    private List<Question> questions = List.of();

    /** A query whose error, if it has one, is dropped. {@code answered} runs while the server goes on to the next. */
    public record Question(String sql, RawResults results, Runnable answered) {}

    private interface Request {
        void write(Writer writer) throws IOException;
    }

    private interface Response<T> {
        T read(Reader reader) throws IOException, SQLException;
    }

    public RawConnection(org.mariadb.jdbc.Connection connection) {
        client = connection.getClient();
        replies = new ReplyReader(client.getContext());
    }

    /** Has a SET statement go ahead of the next command, in the same packet. If it fails, the connection is closed. */
    public void sendFirst(byte[] setting) {
        prelude = setting;
    }

    /**
     * Has a SET statement, or with null none, follow every command from now on, in the same packet. Nobody waits for it: its reply is read
     * with that of the next command. If it fails, other than by a KILL QUERY, the connection is closed.
     */
    public void sendAfterEach(byte @Nullable [] setting) {
        postlude = setting;
    }

    /** Has queries go ahead of the next command, in the same packet. That command must fit the socket's buffers. */
    public void askFirst(List<Question> first) {
        questions = first;
    }

    /** Runs a statement in the text protocol, in which the server rounds FLOAT values to six digits. */
    public Reply query(byte[] sql, RawResults results) throws SQLException {
        return exchange(writer -> writeSql(writer, QUERY, sql), reader -> replies.readResults(reader, false, results));
    }

    /**
     * Prepares and runs a statement in the binary protocol, in which every value is exact.
     *
     * @param countIsSure its parameters are known to match, so it may be sent before the server has confirmed its placeholders
     */
    public Reply execute(byte[] sql, List<Parameter> parameters, boolean countIsSure, RawResults results)
            throws SQLException {
        refusedToPrepare = true;
        if (countIsSure && client.getContext().getVersion().isMariaDBServer()) {
            return exchange(
                    writer -> {
                        writeSql(writer, PREPARE, sql);
                        writer.flushPipeline();
                        writeExecute(writer, LAST_PREPARED, parameters);
                    },
                    reader -> readPipelined(reader, parameters.size(), results));
        }
        ReplyReader.Prepared prepared = exchange(writer -> writeSql(writer, PREPARE, sql), replies::readPrepared);
        refusedToPrepare = false;
        try {
            requireCount(prepared, parameters.size());
            return exchange(
                    writer -> writeExecute(writer, prepared.id(), parameters),
                    reader -> replies.readResults(reader, true, results));
        } finally {
            spent = prepared;
        }
    }

    /** Whether the last {@link #execute} failed before the statement could start. */
    public boolean refusedToPrepare() {
        return refusedToPrepare;
    }

    /** Whether the other end knows {@link #executeBatch}. MySQL does not, nor does every proxy. */
    public boolean takesBatches() {
        return client.getContext().hasClientCapability(Capabilities.STMT_BULK_OPERATIONS);
    }

    /** Runs a statement for each row of a batch, in one round trip and with one reply. */
    public Reply executeBatch(byte[] sql, RowBatch rows, RawResults results) throws SQLException {
        return exchange(
                writer -> {
                    writeSql(writer, PREPARE, sql);
                    writer.flushPipeline();
                    writer.initPacket();
                    writer.writeByte(BULK_EXECUTE);
                    writer.writeInt(LAST_PREPARED);
                    rows.writeTo(writer);
                },
                reader -> readPipelined(reader, rows.width(), results));
    }

    /** Starts a LOAD DATA LOCAL, whose data the caller then writes. No file is opened, whatever the server names. */
    public Upload upload(byte[] sql) throws SQLException {
        Upload upload = new Upload();
        return exchange(
                writer -> {
                    upload.writer = writer;
                    writeSql(writer, QUERY, sql);
                },
                reader -> {
                    replies.readFileRequest(reader);
                    return upload;
                });
    }

    /** The data of one statement. Nothing else may be sent until it is finished; closing the connection undoes it. */
    public final class Upload {
        // Well below any max_allowed_packet, and small enough for the driver to keep its buffer.
        private static final int PACKET_BYTES = 120 * 1024;

        private @Nullable Writer writer;

        public void write(byte[] bytes, int offset, int length) throws SQLException {
            try {
                for (int sent = 0; sent < length; sent += PACKET_BYTES) {
                    requireNonNull(writer).writeBytes(bytes, offset + sent, Math.min(PACKET_BYTES, length - sent));
                    writer.flush();
                }
            } catch (IOException e) {
                throw new SQLException("Socket error", "08000", e);
            }
        }

        public Reply finish(RawResults results) throws SQLException {
            return exchange(Writer::writeEmptyPacket, reader -> replies.readResults(reader, false, results));
        }
    }

    private Reply readPipelined(Reader reader, int values, RawResults results) throws IOException, SQLException {
        try {
            ReplyReader.Prepared prepared = replies.readPrepared(reader);
            refusedToPrepare = false;
            spent = prepared;
            requireCount(prepared, values);
        } catch (SQLException refused) {
            try {
                replies.readResults(reader, true, results);
            } catch (SQLException followsFromIt) {
                refused.addSuppressed(followsFromIt);
            }
            throw refused;
        }
        return replies.readResults(reader, true, results);
    }

    private static void requireCount(ReplyReader.Prepared prepared, int values) throws SQLException {
        if (prepared.placeholders() != values) {
            RookeryException mismatch = StatementFailure.parameterCount(prepared.placeholders(), values);
            throw new SQLException(mismatch.getMessage(), "07001", mismatch);
        }
    }

    private static void writeSql(Writer writer, int command, byte[] sql) throws IOException {
        writer.initPacket();
        writer.writeByte(command);
        writer.writeBytes(sql);
    }

    private static void writeExecute(Writer writer, int statementId, List<Parameter> parameters) throws IOException {
        writer.initPacket();
        writer.writeByte(EXECUTE);
        writer.writeInt(statementId);
        writer.writeByte(0); // no cursor
        writer.writeInt(1); // run once
        if (parameters.isEmpty()) {
            return;
        }
        byte[] nulls = new byte[(parameters.size() + 7) / 8];
        for (int i = 0; i < parameters.size(); i++) {
            if (parameters.get(i) instanceof Parameter.Null) {
                nulls[i / 8] |= (byte) (1 << (i % 8));
            }
        }
        writer.writeBytes(nulls);
        writer.writeByte(1); // types follow
        for (Parameter parameter : parameters) {
            writer.writeShort((short) typeOf(parameter));
        }
        for (Parameter parameter : parameters) {
            switch (parameter) {
                case Parameter.Null none -> {}
                case Parameter.Truth(boolean value) -> writer.writeLong(value ? 1 : 0);
                case Parameter.Whole(long value) -> writer.writeLong(value);
                case Parameter.Decimal(BigDecimal value)
                when fitsDecimal(value) -> writeText(writer, value.toPlainString());
                case Parameter.Decimal(BigDecimal value) -> writer.writeDouble(value.doubleValue());
                case Parameter.Text(String value) -> writeText(writer, value);
            }
        }
    }

    private static int typeOf(Parameter parameter) {
        return switch (parameter) {
            case Parameter.Null none -> ColumnDefinition.NULL;
            case Parameter.Truth truth -> ColumnDefinition.LONG_LONG;
            case Parameter.Whole whole -> ColumnDefinition.LONG_LONG;
            case Parameter.Decimal(BigDecimal value) ->
                fitsDecimal(value) ? ColumnDefinition.DECIMAL : ColumnDefinition.DOUBLE;
            case Parameter.Text text -> ColumnDefinition.VAR_STRING;
        };
    }

    private static boolean fitsDecimal(BigDecimal value) {
        return value.scale() <= MOST_DECIMAL_SCALE
                && (long) value.precision() - Math.min(value.scale(), 0) <= MOST_DECIMAL_DIGITS;
    }

    private static void writeText(Writer writer, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        writer.writeLength(bytes.length);
        writer.writeBytes(bytes);
    }

    private <T> T exchange(Request request, Response<T> response) throws SQLException {
        Exchange<T> exchange = new Exchange<>(request, response);
        client.execute(exchange, false);
        return requireNonNull(exchange.result);
    }

    /** The driver supplies its streams, and turns an I/O error into a closed connection. */
    private final class Exchange<T> implements ClientMessage {
        private final Request request;
        private final Response<T> response;
        private @Nullable T result;

        Exchange(Request request, Response<T> response) {
            this.request = request;
            this.response = response;
        }

        @Override
        public int encode(Writer writer, Context context) throws IOException {
            if (spent != null) {
                writer.initPacket();
                writer.writeByte(CLOSE);
                writer.writeInt(spent.id());
                writer.flushPipeline();
                spent = null;
            }
            if (prelude != null) {
                writeSql(writer, QUERY, prelude);
                writer.flushPipeline();
            }
            for (Question question : questions) {
                writeSql(writer, QUERY, question.sql().getBytes(UTF_8));
                writer.flushPipeline();
            }
            request.write(writer);
            if (postlude != null) {
                writer.flushPipeline();
                writeSql(writer, QUERY, postlude);
            }
            writer.flush();
            return 1;
        }

        @Override
        public Completion readPacket(
                org.mariadb.jdbc.Statement statement,
                int fetchSize,
                long maxRows,
                int concurrency,
                int resultSetType,
                boolean closeOnCompletion,
                Reader reader,
                Writer writer,
                Context context,
                ExceptionFactory errors,
                ClosableLock lock,
                boolean trace,
                ClientMessage message,
                Consumer<String> redirect)
                throws IOException, SQLException {
            if (postludeUnread) {
                replies.readAcknowledgement(reader, INTERRUPTED);
            }
            postludeUnread = postlude != null;
            if (prelude != null) {
                prelude = null;
                replies.readAcknowledgement(reader, 0);
            }
            List<Question> asked = questions;
            questions = List.of();
            for (Question question : asked) {
                try {
                    replies.readResults(reader, false, question.results());
                } catch (SQLException refused) {
                    // Whoever asked finds no rows.
                }
                question.answered().run();
            }
            result = response.read(reader);
            return OkPacket.BASIC_OK;
        }
    }
}
