package dev.rookery.tunnel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.SshOptions;
import dev.rookery.contracts.RookeryException;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.sshd.client.channel.ClientChannel;
import org.jspecify.annotations.Nullable;

/** A loopback port whose connections each become a channel of a tunnel. The port outlives a drop of that tunnel. */
final class Forwarder {
    static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
    private static final Logger LOG = Logger.getLogger(Forwarder.class.getName());
    /** After the close, for a driver's goodbye to get through. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final int END_OF_HEADERS = 0x0d0a0d0a;

    private final Tunnel tunnel;
    private final Address.Tcp destination;
    private final Duration timeout;
    private final boolean actsAsProxy;
    private final ServerSocket listener;
    private final Set<Closeable> links = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable ClientChannel> first = new AtomicReference<>();

    private interface AfterWrite {
        void run() throws IOException;
    }

    private Forwarder(Tunnel tunnel, ConnectionUri uri, boolean actsAsProxy) throws IOException {
        this.tunnel = tunnel;
        this.actsAsProxy = actsAsProxy;
        destination = SshOptions.destination(uri);
        timeout = uri.connectTimeout();
        listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    }

    static Forwarder open(ConnectionUri uri, boolean actsAsProxy) {
        Tunnel tunnel = Tunnel.share(SshOptions.of(uri));
        try {
            // Opened here, where a failure can name its cause. A driver would only see the port hang up.
            ClientChannel channel = tunnel.channel(SshOptions.destination(uri), uri.connectTimeout());
            Forwarder forwarder = new Forwarder(tunnel, uri, actsAsProxy);
            forwarder.first.set(channel);
            start(forwarder::accept);
            return forwarder;
        } catch (IOException | RuntimeException e) {
            tunnel.release();
            throw e instanceof RuntimeException known ? known : SshFailure.of("no local port is free", "Try again.");
        }
    }

    int port() {
        return listener.getLocalPort();
    }

    void close() {
        closeQuietly(listener);
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                links.add(socket);
                tunnel.retain();
                start(() -> carry(socket));
            }
        } catch (IOException closed) {
            ClientChannel unused = first.getAndSet(null);
            if (unused != null) {
                unused.close(true);
            }
            CompletableFuture.delayedExecutor(GRACE.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> links.forEach(Forwarder::closeQuietly));
            tunnel.release();
        }
    }

    private void carry(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            ClientChannel ready = first.getAndSet(null);
            ClientChannel channel = ready != null && ready.isOpen() ? ready : tunnel.channel(destination, timeout);
            Closeable cut = () -> channel.close(true);
            links.add(cut);
            try {
                exchange(socket, channel);
            } finally {
                channel.close(false).await(GRACE);
                links.remove(cut);
                cut.close();
            }
        } catch (IOException ended) {
            LOG.log(Level.FINE, "A tunnelled connection ended", ended);
        } catch (RookeryException e) {
            LOG.warning(e.getMessage());
        } finally {
            links.remove(socket);
            tunnel.release();
        }
    }

    private void exchange(Socket socket, ClientChannel channel) throws IOException {
        if (actsAsProxy) {
            answerConnect(socket);
        }
        start(() -> {
            try (socket) {
                InputStream replies = channel.getInvertedOut();
                copy(replies, socket.getOutputStream(), () -> {
                    // sshd holds a reply's next part back until this one is acknowledged, and TCP puts that off for
                    // 40 ms unless it has something to send.
                    if (replies.available() == 0) {
                        channel.getSession().sendIgnoreMessage((byte) 0);
                    }
                });
            } catch (IOException ended) {
                LOG.log(Level.FINE, "A tunnelled connection ended", ended);
            }
        });
        try {
            copy(socket.getInputStream(), channel.getInvertedIn(), () -> {});
        } catch (IOException refused) {
            // A server that hangs up on a sender has often said why, and the other thread is still passing that on.
            socket.getInputStream().transferTo(OutputStream.nullOutputStream());
        }
    }

    private static void answerConnect(Socket socket) throws IOException {
        InputStream request = socket.getInputStream();
        for (int lastFour = 0; lastFour != END_OF_HEADERS; ) {
            int next = request.read();
            if (next < 0) {
                throw new EOFException();
            }
            lastFour = lastFour << Byte.SIZE | next;
        }
        socket.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
    }

    private static void copy(InputStream from, OutputStream to, AfterWrite then) throws IOException {
        byte[] buffer = new byte[256 * 1024];
        for (int count = from.read(buffer); count >= 0; count = from.read(buffer)) {
            to.write(buffer, 0, count);
            to.flush();
            then.run();
        }
    }

    // Not virtual: the library waits inside monitors, which pins a carrier on Java 21.
    private static void start(Runnable work) {
        Thread.ofPlatform().daemon().name("ssh-forward").start(work);
    }

    static void closeQuietly(Closeable link) {
        try {
            link.close();
        } catch (IOException e) {
            LOG.log(Level.FINE, "It had ended", e);
        }
    }
}
