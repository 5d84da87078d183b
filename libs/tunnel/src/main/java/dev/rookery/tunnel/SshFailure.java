package dev.rookery.tunnel;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.channels.UnresolvedAddressException;
import java.util.concurrent.TimeoutException;

/** Every failure of a tunnel begins alike, so that nobody looks for its cause in the database. */
final class SshFailure {
    static final String PREFIX = "SSH failed: ";

    private SshFailure() {}

    static RookeryException of(String problem, String advice) {
        return new RookeryException(ErrorCode.CONNECTION_FAILED, PREFIX + problem, advice);
    }

    static String reason(Throwable e) {
        Throwable root = e;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return switch (root) {
            case UnresolvedAddressException unknown -> "the name is unknown";
            case TimeoutException late -> "no answer within connect-timeout";
            default -> requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
        };
    }
}
