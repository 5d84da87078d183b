package dev.rookery.gateway.http;

import io.helidon.http.Status;

/** A request that is turned away before it reaches the protocol. */
final class HttpRefusal extends RuntimeException {
    private final transient Status status;

    HttpRefusal(Status status, String reason) {
        super(reason, null, false, false);
        this.status = status;
    }

    Status status() {
        return status;
    }
}
