package dev.rookery.engines.jdbc;

import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** A factory for the drivers that connect their sockets themselves. */
public abstract class UnconnectedSockets extends SocketFactory {
    protected UnconnectedSockets() {}

    @Override
    public abstract Socket createSocket();

    @Override
    public final Socket createSocket(String host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public final Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw unconnectedOnly();
    }

    @Override
    public final Socket createSocket(InetAddress host, int port) {
        throw unconnectedOnly();
    }

    @Override
    public final Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw unconnectedOnly();
    }

    private static UnsupportedOperationException unconnectedOnly() {
        return new UnsupportedOperationException("The driver connects its sockets itself");
    }
}
