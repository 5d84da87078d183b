package dev.rookery.gateway.http;

import io.helidon.http.Header;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.http.HeaderValues;
import io.helidon.http.Status;
import java.util.ArrayList;
import java.util.List;

/** A request that is turned away before it reaches the protocol. */
final class HttpRefusal extends RuntimeException {
    static final String CHALLENGE = "Bearer realm=\"rookery\"";

    private final transient Status status;
    private final transient List<Header> headers = new ArrayList<>();
    private String logged;

    HttpRefusal(Status status, String reason) {
        super(reason, null, false, false);
        this.status = status;
        logged = status.toString();
    }

    static HttpRefusal unauthorized(String reason) {
        return new HttpRefusal(Status.UNAUTHORIZED_401, reason).with(HeaderNames.WWW_AUTHENTICATE, CHALLENGE);
    }

    HttpRefusal with(HeaderName name, String value) {
        headers.add(HeaderValues.create(name, value));
        return this;
    }

    /** What the server's log says, and the caller is not told. */
    HttpRefusal because(String detail) {
        logged = status + " (" + detail.replaceAll("\\p{C}", " ") + ")";
        return this;
    }

    Status status() {
        return status;
    }

    List<Header> headers() {
        return headers;
    }

    String logged() {
        return logged;
    }
}
