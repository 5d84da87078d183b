package dev.rookery.engines.mariadb.wire;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.util.constants.Capabilities;
import org.mariadb.jdbc.util.constants.ServerStatus;

/** Reads the server's replies on one connection, into one buffer that all rows share. */
final class ReplyReader {
    static final int FULL_PACKET = 0xFFFFFF;
    private static final int OK = 0x00;
    private static final int LOCAL_FILE = 0xFB;
    private static final int END = 0xFE;
    private static final int ERROR = 0xFF;
    private static final int SYSTEM_VARIABLE = 0;
    private static final int USUAL_BYTES = 16 * 1024;

    record Prepared(int id, int placeholders) {}

    private final Context context;
    private final ReadableByteBuf packet = new ReadableByteBuf(new byte[0]);
    private byte[] buffer = new byte[USUAL_BYTES];
    private long affectedRows;
    private Map<String, String> changed = Map.of();

    ReplyReader(Context context) {
        this.context = context;
    }

    void readAcknowledgement(Reader reader, int harmlessError) throws IOException {
        try {
            next(reader);
        } catch (SQLException e) {
            if (e.getErrorCode() != harmlessError) {
                throw new IOException(e.getMessage(), e);
            }
        }
    }

    Prepared readPrepared(Reader reader) throws IOException, SQLException {
        next(reader);
        packet.skip();
        int id = packet.readInt();
        int columns = packet.readUnsignedShort();
        int placeholders = packet.readUnsignedShort();
        for (int definitions : new int[] {placeholders, columns}) {
            int packets = definitions == 0 || context.isEofDeprecated() ? definitions : definitions + 1;
            for (int i = 0; i < packets; i++) {
                reader.skip(reader.readPacketHeader(false));
            }
        }
        return new Prepared(id, placeholders);
    }

    /** Reads the server's request for the data of a LOAD DATA LOCAL. The file name in it is ignored. */
    void readFileRequest(Reader reader) throws IOException, SQLException {
        if (next(reader) != LOCAL_FILE) {
            throw new IOException("The server did not ask for the data");
        }
    }

    /** Reads every result of one statement. */
    Reply readResults(Reader reader, boolean binaryProtocol, RawResults results) throws IOException, SQLException {
        affectedRows = 0;
        changed = Map.of();
        try {
            do {
                switch (next(reader)) {
                    case OK -> readOk();
                    case LOCAL_FILE ->
                        throw new IOException("The server asked for a local file, which Rookery does not send");
                    default -> readResultSet(reader, binaryProtocol, results);
                }
            } while ((context.getServerStatus() & ServerStatus.MORE_RESULTS_EXISTS) != 0);
            return new Reply(affectedRows, context.getWarning(), changed);
        } finally {
            if (buffer.length > USUAL_BYTES) {
                buffer = new byte[USUAL_BYTES];
                packet.buf(buffer, 0, 0);
            }
        }
    }

    private void readResultSet(Reader reader, boolean binaryProtocol, RawResults results)
            throws IOException, SQLException {
        int count = packet.readIntLengthEncodedNotNull();
        boolean extended = context.hasClientCapability(Capabilities.EXTENDED_METADATA);
        List<ColumnDefinition> columns = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            next(reader);
            columns.add(ColumnDefinition.read(packet, extended));
        }
        if (!context.isEofDeprecated()) {
            next(reader);
        }
        results.startResultSet(columns, binaryProtocol);
        while (readRow(reader, results)) {
            // The work is in the condition, which the JIT can then compile apart from this long-running frame.
        }
    }

    /** False at the end of the result set. */
    private boolean readRow(Reader reader, RawResults results) throws IOException, SQLException {
        int length = reader.readPacketHeader(false);
        int first = reader.readByte();
        if (first == ERROR || (first == END && length < FULL_PACKET)) {
            readRest(reader, first, length);
            if (first == ERROR) {
                throw error();
            }
            readEnd();
            return false;
        }
        if (length == FULL_PACKET && results instanceof RawResults.Streamed streamed) {
            LargeRow row = new LargeRow(reader, first);
            streamed.largeRow(row);
            row.skipRest();
            return true;
        }
        if (results.wantsRow(length)) {
            readRest(reader, first, length);
            results.row(packet);
            return true;
        }
        reader.skip(length - 1L);
        while (length == FULL_PACKET) {
            length = reader.readPacketHeader(false);
            reader.skip(length);
        }
        return true;
    }

    /** Reads one packet and returns its first byte, unless it is an error. */
    private int next(Reader reader) throws IOException, SQLException {
        int length = reader.readPacketHeader(false);
        int first = reader.readByte();
        readRest(reader, first, length);
        if (first == ERROR) {
            throw error();
        }
        return first;
    }

    private void readRest(Reader reader, int first, int firstLength) throws IOException {
        buffer[0] = (byte) first;
        int size = append(reader, 1, firstLength - 1);
        for (int length = firstLength; length == FULL_PACKET; ) {
            length = reader.readPacketHeader(false);
            size = append(reader, size, length);
        }
        packet.buf(buffer, size, 0);
    }

    private int append(Reader reader, int offset, int length) throws IOException {
        if (offset + length > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(offset + length, (int) Math.min(2L * buffer.length, 1 << 30)));
        }
        reader.readFully(buffer, offset, length);
        return offset + length;
    }

    private void readEnd() {
        if (context.isEofDeprecated()) {
            readOk();
        } else {
            packet.skip();
            context.setWarning(packet.readUnsignedShort());
            context.setServerStatus(packet.readUnsignedShort());
        }
    }

    // The driver's own parser hangs up when a script says SET NAMES latin1, as older dumps do.
    private void readOk() {
        packet.skip();
        affectedRows += packet.readLongLengthEncodedNotNull();
        packet.readLongLengthEncodedNotNull();
        context.setServerStatus(packet.readUnsignedShort());
        context.setWarning(packet.readUnsignedShort());
        if ((context.getServerStatus() & ServerStatus.SERVER_SESSION_STATE_CHANGED) == 0
                || packet.readableBytes() == 0) {
            return;
        }
        packet.skip(packet.readIntLengthEncodedNotNull());
        if (packet.readableBytes() == 0) {
            return;
        }
        changed = new HashMap<>(changed);
        for (ReadableByteBuf changes = packet.readLengthBuffer(); changes.readableBytes() > 0; ) {
            int kind = changes.readByte();
            ReadableByteBuf change = changes.readLengthBuffer();
            while (kind == SYSTEM_VARIABLE && change.readableBytes() > 0) {
                String name = change.readString(change.readIntLengthEncodedNotNull());
                changed.put(name, change.readString(requireNonNullElse(change.readLength(), 0)));
            }
        }
    }

    private SQLException error() {
        context.setServerStatus(context.getServerStatus() & ~ServerStatus.MORE_RESULTS_EXISTS);
        packet.skip();
        int code = packet.readUnsignedShort();
        String state = packet.getByte() == '#' ? packet.readAscii(6).substring(1) : "HY000";
        return new SQLException(packet.readStringEof(), state, code);
    }
}
