package dev.rookery.contracts;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The one exception that reaches users: as a tool error, a REST error or a line on the terminal. */
public final class RookeryException extends RuntimeException {
    private final Failure failure;

    public RookeryException(Failure failure, @Nullable Throwable cause) {
        super(failure.message(), cause);
        this.failure = failure;
    }

    public RookeryException(Failure failure) {
        this(failure, null);
    }

    public RookeryException(ErrorCode code, String problem, String advice) {
        this(new Failure(code, problem, advice));
    }

    public RookeryException(ErrorCode code, String problem, String advice, Throwable cause) {
        this(new Failure(code, problem, advice), cause);
    }

    /** A failed file operation, such as {@code io("read", path, e)}. */
    public static RookeryException io(String verb, Path path, IOException cause) {
        return io(verb, path.toString(), cause);
    }

    /** The same, for a file that has no {@link Path}. */
    public static RookeryException io(String verb, String path, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException missing -> "it does not exist";
            case AccessDeniedException denied -> "permission denied";
            default -> String.valueOf(cause.getMessage());
        };
        return new RookeryException(
                ErrorCode.IO_FAILED,
                "Cannot %s %s: %s.".formatted(verb, path, reason),
                "Check the path, its permissions and the disk, then try again.",
                cause);
    }

    public Failure failure() {
        return failure;
    }

    public ErrorCode code() {
        return failure.code();
    }
}
