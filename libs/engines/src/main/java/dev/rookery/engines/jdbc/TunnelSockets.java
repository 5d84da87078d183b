package dev.rookery.engines.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;

/** Sockets to a tunnel's port, whatever server the driver names. The driver makes this. */
public final class TunnelSockets extends UnconnectedSockets {
    private final int port;

    public TunnelSockets(String port) {
        this.port = Integer.parseInt(port);
    }

    @Override
    public Socket createSocket() {
        return new Socket(java.net.Proxy.NO_PROXY) {
            @Override
            public void connect(SocketAddress server, int timeout) throws IOException {
                super.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), timeout);
            }
        };
    }
}
