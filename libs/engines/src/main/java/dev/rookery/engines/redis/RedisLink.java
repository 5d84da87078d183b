package dev.rookery.engines.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.PemFiles;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.StatementFailure;
import dev.rookery.tunnel.Route;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ClientSetInfoConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** One connection to Redis, on a socket that can be cut and that lets no reply grow past a limit. */
final class RedisLink {
    private static final int MOST_REPLY_BYTES = 32 * 1024 * 1024;

    private final ConnectionUri uri;
    private final Route route;
    private final Socket socket = new CountingSocket();
    private final redis.clients.jedis.Connection connection;
    private long replyBytes;

    private final class CountingSocket extends Socket {
        CountingSocket() {
            super(java.net.Proxy.NO_PROXY);
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return new FilterInputStream(super.getInputStream()) {
                @Override
                public int read(byte[] bytes, int offset, int length) throws IOException {
                    int count = in.read(bytes, offset, length);
                    replyBytes += count;
                    if (replyBytes > MOST_REPLY_BYTES) {
                        throw new IOException("The reply is too large");
                    }
                    return count;
                }
            };
        }
    }

    RedisLink(Endpoint endpoint) {
        uri = endpoint.uri();
        route = Route.to(uri);
        String password = endpoint.password().reveal();
        try {
            connection = new redis.clients.jedis.Connection(
                    this::connect,
                    DefaultJedisClientConfig.builder()
                            .resp2()
                            .socketTimeoutMillis((int) uri.connectTimeout().toMillis())
                            .clientSetInfoConfig(ClientSetInfoConfig.DISABLED)
                            .user(uri.user().isEmpty() ? null : uri.user())
                            .password(password.isEmpty() && uri.user().isEmpty() ? null : password)
                            .database(uri.schema().isEmpty() ? 0 : Integer.parseInt(uri.schema()))
                            .build());
            send(List.of("PING"));
            connection.setSoTimeout(0);
        } catch (JedisException | RookeryException e) {
            close();
            throw StatementFailure.cannotConnect(uri, StatementFailure.rootMessage(e), e);
        }
    }

    /** Bytes, a Long, a list of these, or null. */
    @Nullable
    Object send(List<String> words) {
        replyBytes = 0;
        try {
            connection.sendCommand(
                    () -> words.getFirst().getBytes(UTF_8),
                    words.stream().skip(1).toArray(String[]::new));
            return connection.getOne();
        } catch (JedisDataException e) {
            throw StatementFailure.of(String.valueOf(e.getMessage()), 0, null, "Remove the cause, then call again.", e);
        } catch (JedisException | OutOfMemoryError e) {
            close();
            if (replyBytes > MOST_REPLY_BYTES || e instanceof OutOfMemoryError) {
                throw new RookeryException(
                        ErrorCode.LIMIT_REACHED,
                        "The reply is larger than %d MiB.".formatted(MOST_REPLY_BYTES >> 20),
                        "Ask for a range, or use a SCAN command.",
                        e);
            }
            throw StatementFailure.lostLink(uri, StatementFailure.rootMessage(e), false, e);
        }
    }

    boolean isOpen() {
        return !socket.isClosed();
    }

    void close() {
        route.close();
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Socket connect() {
        Address.Tcp address = (Address.Tcp) uri.address();
        try {
            socket.connect(
                    route.entrance().orElseGet(() -> new InetSocketAddress(address.host(), address.port())),
                    (int) uri.connectTimeout().toMillis());
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) uri.connectTimeout().toMillis());
            if (!uri.scheme().tls()) {
                return socket;
            }
            SSLSocket secure = (SSLSocket) PemFiles.clientContext(uri.option("ssl-ca"), Optional.empty())
                    .getSocketFactory()
                    .createSocket(socket, address.host(), address.port(), true);
            SSLParameters checks = secure.getSSLParameters();
            checks.setEndpointIdentificationAlgorithm("HTTPS");
            secure.setSSLParameters(checks);
            return secure;
        } catch (IOException e) {
            throw new JedisConnectionException(e);
        }
    }
}
