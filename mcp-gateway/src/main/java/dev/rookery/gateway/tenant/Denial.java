package dev.rookery.gateway.tenant;

import dev.rookery.access.users.User;
import org.jspecify.annotations.Nullable;

/** Why a request is not let in. The message is for the caller, and never holds a part of the token. */
public final class Denial extends RuntimeException {
    public enum Kind {
        NO_TOKEN,
        BAD_TOKEN,
        TOO_MANY_BAD_TOKENS,
        NO_SUCH_USER,
        NO_SCOPE,
        /** The server cannot tell, so the caller is not to blame. */
        UNAVAILABLE
    }

    private final Kind kind;
    private final String detail;

    Denial(Kind kind, String message) {
        this(kind, message, message);
    }

    Denial(Kind kind, String message, String detail) {
        super(message, null, false, false);
        this.kind = kind;
        this.detail = detail;
    }

    /** The caller gets one text for every fault, so that it tells nothing about which users exist. */
    static Denial badToken(String detail) {
        return new Denial(
                Kind.BAD_TOKEN,
                "The token is wrong, expired or revoked. Sign in again, or ask the administrator for a new API key.",
                detail);
    }

    static Denial badToken(@Nullable User named, String detail) {
        return badToken((named == null ? "an unknown user" : named.toString()) + ": " + detail);
    }

    public Kind kind() {
        return kind;
    }

    /** For the server's log. */
    public String detail() {
        return detail;
    }
}
