package dev.rookery.client;

import java.net.URI;

/**
 * The content of service-host.json, which the host writes once it answers.
 *
 * @param build the folder of the build that it runs
 */
public record HostAddress(int version, long pid, int port, String build) {
    static final int VERSION = 1;

    public URI uri() {
        return URI.create("http://127.0.0.1:" + port);
    }
}
