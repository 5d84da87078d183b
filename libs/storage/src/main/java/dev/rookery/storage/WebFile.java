package dev.rookery.storage;

import dev.rookery.access.RemoteGuard;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.util.Map;

/** The one file at a URL, whatever key is asked for. It can only be read. */
final class WebFile extends Bucket {
    private static final int MOST_REDIRECTIONS = 5;

    private final URI url;
    private final RemoteGuard guard;

    WebFile(Http http, URI url, RemoteGuard guard) {
        super(http);
        this.url = url;
        this.guard = guard;
    }

    @Override
    Request object(String method, String key) {
        return new Request(method, url.toString());
    }

    /** It serves only the progress bar, and many a signed URL is good for GET alone. */
    @Override
    long size(String key) {
        try {
            HttpResponse<Void> answer = http.tryOnce(object("HEAD", key));
            return answer.statusCode() == 200
                    ? answer.headers().firstValueAsLong("content-length").orElse(0)
                    : 0;
        } catch (IOException unknown) {
            return 0;
        }
    }

    /** Each host on the way must be allowed. */
    @Override
    HttpResponse<InputStream> get(String key, Map<String, String> headers) throws IOException {
        URI at = url;
        for (int hops = 0; ; hops++) {
            Request request = new Request("GET", at.toString());
            headers.forEach(request::header);
            try {
                return http.open(request);
            } catch (Refusal e) {
                if (e.location().isEmpty() || hops == MOST_REDIRECTIONS) {
                    throw e;
                }
                at = at.resolve(Urls.parse(e.location()));
                guard.checkHost(at);
            }
        }
    }

    @Override
    Page list(String prefix, String token) throws IOException {
        throw new IOException("a web server has no listing");
    }

    @Override
    Upload begin(String key) throws IOException {
        throw new IOException("a web server takes no upload");
    }
}
