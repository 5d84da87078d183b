package dev.rookery.gateway.engines;

import static java.nio.charset.StandardCharsets.UTF_16LE;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Speaks enough of the TDS protocol for Microsoft's driver to log in and read. It runs no SQL: a batch that names the
 * table {@code exact} gets one row, one that names {@code slow} gets no answer until it is cancelled, one that names
 * {@code endless} gets rows until then, and the rest succeed.
 */
final class FakeSqlServer implements AutoCloseable {
    static final String CANCEL = "(attention)";

    private static final int BATCH = 1;
    private static final int ATTENTION = 6;
    private static final int LOGIN = 16;
    private static final int PRELOGIN = 18;
    private static final int HEADER_BYTES = 8;
    private static final String VERSION_16_UNENCRYPTED = "00000b0006 0100110001 ff 100000000000 02";
    private static final String COLLATION = "e3 0800 07 05 0904d00034 00";
    private static final String LOGIN_ACCEPTED = "ad 0a00 01 74000004 00 10000000";
    private static final String DONE = "fd 0000 0000 0000000000000000";
    private static final String DONE_CANCELLED = "fd 2000 0000 0000000000000000";
    // bigint, uniqueidentifier, date, decimal(30,10) and datetime2(7), named a to e.
    private static final String EXACT_COLUMNS = """
            81 0500
            00000000 0100 2608 016100
            00000000 0100 2410 016200
            00000000 0100 28 016300
            00000000 0100 6a111e0a 016400
            00000000 0100 2a07 016500""";
    private static final String EXACT_ROW = """
            d1
            08 0100000000002000
            10 e004253f894fd3419a0c0305e82c3301
            03 80460b
            11 01 d20a3f4eeee073c3f60fe98e01000000
            08 ffbf692ac9 80460b""";

    private final ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    private final List<String> heard = new CopyOnWriteArrayList<>();

    FakeSqlServer() throws IOException {
        Thread.startVirtualThread(this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Each batch's text, and {@link #CANCEL} for each cancel. */
    List<String> heard() {
        return heard;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept() {
        try (Socket client = listener.accept()) {
            Thread.startVirtualThread(this::accept);
            DataInputStream input = new DataInputStream(client.getInputStream());
            for (int type = input.read(); type >= 0; type = input.read()) {
                input.skipNBytes(1);
                int length = input.readUnsignedShort();
                input.skipNBytes(4);
                String text = new String(input.readNBytes(length - HEADER_BYTES), UTF_16LE);
                String tokens = answer(type, text);
                if (text.contains("endless")) {
                    client.getOutputStream().write(packet(EXACT_COLUMNS, false));
                    byte[] rows = packet(EXACT_ROW.repeat(50), false);
                    while (input.available() == 0) {
                        client.getOutputStream().write(rows);
                    }
                }
                if (!tokens.isEmpty()) {
                    client.getOutputStream().write(packet(tokens, true));
                }
            }
        } catch (IOException ended) {
            heard.add("(closed)");
        }
    }

    private String answer(int type, String text) {
        if (type == BATCH || type == ATTENTION) {
            heard.add(type == BATCH ? text : CANCEL);
        }
        return switch (type) {
            case PRELOGIN -> VERSION_16_UNENCRYPTED;
            case LOGIN -> COLLATION + LOGIN_ACCEPTED + DONE;
            case ATTENTION -> DONE_CANCELLED;
            default -> text.contains("slow") ? "" : text.contains("exact") ? EXACT_COLUMNS + EXACT_ROW + DONE : DONE;
        };
    }

    private static byte[] packet(String hex, boolean last) throws IOException {
        byte[] tokens = HexFormat.of().parseHex(hex.replaceAll("\\s", ""));
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        DataOutputStream output = new DataOutputStream(packet);
        // A reply, and whether this packet ends its message.
        output.writeShort(last ? 0x0401 : 0x0400);
        output.writeShort(HEADER_BYTES + tokens.length);
        output.writeInt(0x00330100);
        output.write(tokens);
        return packet.toByteArray();
    }
}
