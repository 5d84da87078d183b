package dev.rookery.tunnel;

import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The way to a URI's server: straight there, or by a loopback port that leads through its SSH tunnel. A session holds
 * its route until it closes. Routes with one SSH login share one tunnel, which ends with the last of them. No SSH code
 * is loaded for a straight route. Thread-safe.
 */
public final class Route implements AutoCloseable {
    public static final Route STRAIGHT = new Route(null);

    private final @Nullable Forwarder forwarder;

    private Route(@Nullable Forwarder forwarder) {
        this.forwarder = forwarder;
    }

    /** Logs in to the SSH host if need be, and has it reach the server. Nothing prompts. */
    public static Route to(ConnectionUri uri) {
        return uri.tunnelled() ? new Route(Forwarder.open(uri, false)) : STRAIGHT;
    }

    /**
     * For an HTTP client, which checks a certificate against the host in the URL. Where the scheme demands TLS, the
     * port therefore acts as a proxy: it answers a CONNECT, and leads to the URI's server whatever that names.
     */
    public static Route forHttp(ConnectionUri uri) {
        return uri.tunnelled() ? new Route(Forwarder.open(uri, uri.scheme().tls())) : STRAIGHT;
    }

    /** Where to connect in place of the URI's address. Empty for a straight route. */
    public Optional<InetSocketAddress> entrance() {
        return Optional.ofNullable(forwarder).map(open -> new InetSocketAddress(Forwarder.HOST, open.port()));
    }

    /** Of a route {@link #forHttp}. */
    public Optional<InetSocketAddress> proxy(ConnectionUri uri) {
        return entrance().filter(any -> uri.scheme().tls());
    }

    /** The start of each URL on a route {@link #forHttp}. */
    public String origin(ConnectionUri uri) {
        return uri.scheme().tls()
                ? "https://" + uri.address()
                : "http://" + (forwarder == null ? uri.address() : new Address.Tcp(Forwarder.HOST, forwarder.port()));
    }

    /** Runs a login, whose session is to close this route. If there is no session, it is closed here. */
    public <T> T handTo(Supplier<T> login) {
        try {
            return login.get();
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** Never blocks. */
    @Override
    public void close() {
        if (forwarder != null) {
            forwarder.close();
        }
    }
}
