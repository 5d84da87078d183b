package dev.rookery.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.PemFiles;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.tunnel.Route;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.UnknownHostException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** An HTTP client for one URI's server, with its TLS and its tunnel. It follows no redirect, and repeats no POST. */
public final class HttpLink {
    private enum End {
        READ,
        LATE,
        ABORTED
    }

    /** Takes a reply of any status. Its body is only lent. */
    public interface Reading<T> {
        T read(HttpResponse<InputStream> reply) throws IOException;
    }

    /** The work of {@link #abort}. */
    public static final class Aborted extends IOException {
        private Aborted() {
            super("the request was stopped");
        }
    }

    private final Route route;
    private final String origin;
    private final HttpClient client;
    private final Set<Runnable> aborts = ConcurrentHashMap.newKeySet();
    private volatile boolean open = true;

    public HttpLink(ConnectionUri uri) {
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(uri.connectTimeout());
        if (uri.scheme().tls()) {
            builder.sslContext(PemFiles.clientContext(uri.option("ssl-ca"), Optional.empty()));
        }
        route = Route.forHttp(uri);
        origin = route.handTo(() -> usable(route.origin(uri), uri));
        route.proxy(uri).ifPresent(proxy -> builder.proxy(ProxySelector.of(proxy)));
        client = builder.build();
    }

    /** The value of an Authorization header. */
    public static String basicLogin(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    public HttpClient client() {
        return client;
    }

    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(origin + path));
    }

    /** Sends a request and has its reply read, all within {@code limit}. The client's own limit ends with the headers. */
    @SuppressWarnings("FutureReturnValueIgnored") // They are timers.
    public <T> T exchange(HttpRequest.Builder request, Duration limit, Reading<T> reading) throws IOException {
        CompletableFuture<HttpResponse<InputStream>> pending =
                client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream());
        CompletableFuture<End> end =
                new CompletableFuture<End>().completeOnTimeout(End.LATE, limit.toMillis(), TimeUnit.MILLISECONDS);
        end.thenRun(() -> {
            pending.cancel(true);
            pending.thenAccept(HttpLink::hangUp);
        });
        Runnable abort = () -> end.complete(End.ABORTED);
        aborts.add(abort);
        try {
            T result = reading.read(pending.join());
            // A body that was closed may look as if it had ended.
            if (end.complete(End.READ)) {
                return result;
            }
        } catch (IOException | CompletionException | CancellationException e) {
            if (end.complete(End.READ)) {
                throw e instanceof IOException failure ? failure : new IOException(e);
            }
        } finally {
            end.complete(End.READ);
            aborts.remove(abort);
        }
        throw end.join() == End.LATE
                ? new HttpTimeoutException("no answer in " + limit.toMillis() + " ms")
                : new Aborted();
    }

    /** Hangs up on each {@link #exchange} in flight. */
    public void abort() {
        aborts.forEach(Runnable::run);
    }

    public boolean isOpen() {
        return open;
    }

    /** Also ends a request in flight. Never blocks. */
    public void close() {
        open = false;
        abort();
        client.shutdownNow();
        route.close();
    }

    /** The JDK takes no URL whose host has an underscore, as a container's name may. */
    private static String usable(String origin, ConnectionUri uri) {
        if (URI.create(origin).getHost() != null) {
            return origin;
        }
        if (uri.scheme().tls()) {
            throw StatementFailure.cannotConnect(uri, "TLS does not permit this host's name", null);
        }
        Address.Tcp named = (Address.Tcp) uri.address();
        try {
            return "http://"
                    + new Address.Tcp(InetAddress.getByName(named.host()).getHostAddress(), named.port());
        } catch (UnknownHostException e) {
            throw StatementFailure.cannotConnect(uri, e.getMessage(), e);
        }
    }

    private static void hangUp(HttpResponse<InputStream> reply) {
        try {
            reply.body().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
