package dev.rookery.engines.mariadb;

import static java.util.Objects.requireNonNull;

import dev.rookery.engines.jdbc.UnconnectedSockets;
import dev.rookery.tunnel.Route;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;

/**
 * Gives the driver TCP sockets that a {@link Severance} can close. They follow the route, so the driver goes on
 * checking TLS against the server's real name. The driver makes this by name, on the caller's thread.
 */
public final class SeverableSockets extends UnconnectedSockets {
    private record Owner(Severance severance, Route route) {}

    private static final ThreadLocal<Owner> OWNER =
            ThreadLocal.withInitial(() -> new Owner(new Severance(), Route.STRAIGHT));

    public SeverableSockets() {}

    /** The route is closed with its socket. */
    static Severance.Use captureFor(Severance severance, Route route) {
        OWNER.set(new Owner(severance, route));
        return OWNER::remove;
    }

    @Override
    public Socket createSocket() {
        Owner owner = requireNonNull(OWNER.get());
        Socket socket = new Socket(java.net.Proxy.NO_PROXY) {
            @Override
            public void connect(SocketAddress server, int timeout) throws IOException {
                super.connect(
                        owner.route().entrance().map(SocketAddress.class::cast).orElse(server), timeout);
            }

            // The driver flushes after the last command of a pipeline, so they all leave in one packet.
            @Override
            public OutputStream getOutputStream() throws IOException {
                return new BufferedOutputStream(super.getOutputStream());
            }

            @Override
            public void close() throws IOException {
                owner.route().close();
                super.close();
            }
        };
        owner.severance().own(socket);
        return socket;
    }
}
