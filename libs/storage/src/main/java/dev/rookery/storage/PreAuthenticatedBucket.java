package dev.rookery.storage;

import java.io.IOException;

/** An OCI bucket behind a pre-authenticated URL, which can list, read and write, but never delete. */
final class PreAuthenticatedBucket extends OciBucket {
    private final String host;

    /** @param host the URL's origin, and {@code grant} its {@code /p/<token>} */
    PreAuthenticatedBucket(Http http, String host, String grant, String namespace, String name) {
        super(http, host + grant, namespace, name);
        this.host = host;
    }

    @Override
    Request object(String method, String key) throws IOException {
        return new Request(method, address() + "/o/" + Request.encodePath(key));
    }

    @Override
    Request listing() throws IOException {
        return object("GET", "");
    }

    @Override
    boolean canDelete() {
        return false;
    }

    @Override
    Upload begin(String key) throws IOException {
        String path = json(object("PUT", key).header("opc-multipart", "true"))
                .path("accessUri")
                .asString();
        // Anything else could lead to another host.
        if (!path.startsWith("/p/")) {
            throw new IOException("the server began no upload in parts");
        }
        String upload =
                Urls.parse(host + path + (path.endsWith("/") ? "" : "/")).toString();
        return new Upload() {
            @Override
            public void part(int number, byte[] bytes) throws IOException {
                http.send(new Request("PUT", upload + number).data(bytes));
            }

            @Override
            public void complete(boolean overwrite) throws IOException {
                http.send(new Request("POST", upload).unlessPresent(overwrite));
            }

            @Override
            public void abort() throws IOException {
                http.send(new Request("DELETE", upload));
            }
        };
    }
}
