package dev.rookery.storage;

import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.Map;

/** What differs between storage services. A key is an object's whole name. Thread-safe. */
abstract class Bucket {
    /**
     * @param sizes by key. What lies deeper shows as one key that ends in a slash
     * @param next empty on the last page
     */
    record Page(Map<String, Long> sizes, String next) {}

    /** An object on its way, which has no name until it is completed. Its parts come one at a time, in order. */
    interface Upload {
        /** @param number from 1 */
        void part(int number, byte[] bytes) throws IOException;

        void complete(boolean overwrite) throws IOException;

        void abort() throws IOException;
    }

    final Http http;

    Bucket(Http http) {
        this.http = http;
    }

    abstract Request object(String method, String key) throws IOException;

    /** @param token empty for the first page */
    abstract Page list(String prefix, String token) throws IOException;

    abstract Upload begin(String key) throws IOException;

    /** Withdraws the uploads that a crash left directly under the prefix, where they would cost money. */
    void abortUploads(String prefix) throws IOException {}

    boolean canDelete() {
        return true;
    }

    long size(String key) throws IOException {
        return http.send(object("HEAD", key))
                .headers()
                .firstValueAsLong("content-length")
                .orElseThrow(() -> new IOException("the server does not tell its size"));
    }

    HttpResponse<InputStream> get(String key, Map<String, String> headers) throws IOException {
        Request request = object("GET", key);
        headers.forEach(request::header);
        return http.open(request);
    }

    void put(String key, byte[] bytes, boolean overwrite) throws IOException {
        http.send(object("PUT", key).data(bytes).unlessPresent(overwrite));
    }

    static String etag(HttpResponse<?> response) throws IOException {
        return response.headers().firstValue("etag").orElseThrow(() -> new IOException("a part got no ETag"));
    }
}
