package dev.rookery.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;

/** Where sandboxes listen and are reached: loopback, or this service's name on a private container network. */
record Network(String host) {
    static final Network LOOPBACK = new Network("127.0.0.1");

    static Network fromEnvironment() {
        String host =
                requireNonNullElse(System.getenv("ROOKERY_SANDBOX_HOST"), "").strip();
        return host.isEmpty() ? LOOPBACK : new Network(host);
    }

    ConnectionUri rootUri(int port) {
        return ConnectionUri.parse("mariadb://root@" + host + ":" + port);
    }

    /** A container network's subnet changes when it is made anew, so there the bind address is the fence. */
    List<String> rootHosts() {
        return equals(LOOPBACK)
                ? List.of("localhost", "127.0.0.1", "::1")
                : List.of("localhost", "127.0.0.1", "::1", "%");
    }

    void requireFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getByName(host), port));
        } catch (IOException e) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "Port %d on %s is not free: %s.".formatted(port, host, e.getMessage()),
                    "Choose another port, or stop what uses this one.",
                    e);
        }
    }
}
