package dev.rookery.engines;

import dev.rookery.access.PemFiles;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.tunnel.Route;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.util.Optional;

/** An HTTP client for one URI's server, with its TLS and its tunnel. It follows no redirect. */
public final class HttpLink {
    private final Route route;
    private final String origin;
    private final HttpClient client;

    public HttpLink(ConnectionUri uri) {
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(uri.connectTimeout());
        if (uri.scheme().tls()) {
            builder.sslContext(PemFiles.clientContext(uri.option("ssl-ca"), Optional.empty()));
        }
        route = Route.forHttp(uri);
        origin = route.origin(uri);
        route.proxy(uri).ifPresent(proxy -> builder.proxy(ProxySelector.of(proxy)));
        client = builder.build();
    }

    public HttpClient client() {
        return client;
    }

    public HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(origin + path));
    }

    /** Also ends a request in flight. Never blocks. */
    public void close() {
        client.shutdownNow();
        route.close();
    }
}
