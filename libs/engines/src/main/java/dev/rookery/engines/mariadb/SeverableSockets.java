package dev.rookery.engines.mariadb;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Gives the driver TCP sockets that a {@link Severance} can close. The driver makes this by name, on the caller's thread. */
public final class SeverableSockets extends SocketFactory {
    private static final ThreadLocal<Severance> OWNER = new ThreadLocal<>();

    public SeverableSockets() {}

    static Severance.Use captureFor(Severance severance) {
        OWNER.set(severance);
        return OWNER::remove;
    }

    @Override
    public Socket createSocket() {
        Socket socket = new Socket(java.net.Proxy.NO_PROXY) {
            // The driver flushes after the last command of a pipeline, so they all leave in one packet.
            @Override
            public OutputStream getOutputStream() throws IOException {
                return new BufferedOutputStream(super.getOutputStream());
            }
        };
        Severance owner = OWNER.get();
        if (owner != null) {
            owner.own(socket);
        }
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw unconnectedOnly();
    }

    private static UnsupportedOperationException unconnectedOnly() {
        return new UnsupportedOperationException("The driver connects its sockets itself");
    }
}
