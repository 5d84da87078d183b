package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.http.HttpHeaders;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A server's answer that is no success. Only its code is repeated, as the rest may quote the request and its token. */
final class Refusal extends IOException {
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);
    private static final Set<String> PASSING_CODES = Set.of(
            "RequestTimeout",
            "InternalError",
            "SlowDown",
            "BadDigest",
            "Md5Mismatch",
            "OperationAborted",
            "ConditionalRequestConflict",
            "ConcurrentObjectUpdate");
    private static final Pattern CODE = Pattern.compile("(?:<Code>|\"code\" *: *\")(\\w{1,60})[<\"]");

    private final int status;
    private final String code;
    private final transient HttpHeaders headers;

    Refusal(int status, HttpHeaders headers, byte[] body) {
        Matcher named = CODE.matcher(new String(body, UTF_8));
        this.status = status;
        this.headers = headers;
        // Azure repeats it in a header, which a download's answer has too.
        code = named.find()
                ? named.group(1)
                : headers.firstValue("x-ms-error-code")
                        .filter(text -> text.matches("\\w{1,60}"))
                        .orElse("");
    }

    @Override
    public String getMessage() {
        return "the server answered " + status + (code.isEmpty() ? "" : " " + code);
    }

    int status() {
        return status;
    }

    boolean isPassing() {
        return PASSING.contains(status) || PASSING_CODES.contains(code);
    }

    /** Of a request that must not overwrite. */
    boolean meansNameTaken() {
        return status == 412 || code.equals("BlobAlreadyExists");
    }

    /** Empty unless it is a redirection. */
    String location() {
        return status / 100 == 3 ? headers.firstValue("location").orElse("") : "";
    }

    String advice() {
        String region = headers.firstValue("x-amz-bucket-region").orElse("");
        if (region.matches("[a-z0-9-]+") && (status == 301 || status == 400)) {
            return "The bucket is in " + region + "; set s3Region to that.";
        }
        if (code.equals("RequestTimeTooSkewed")) {
            return "Set this machine's clock.";
        }
        // S3 answers 400 to a session token that has run out.
        return switch (code.endsWith("Token") ? 401 : status) {
            case 401, 403 -> "Check the credentials, what they permit, and whether they have expired.";
            case 404 -> "Check the name. A bucket must exist already.";
            case 412 -> "It was changed while it was read. Start the task again.";
            case 501 -> "The service lacks a feature. An export with the option overwrite does without If-None-Match.";
            default -> "Check the storage service, then start the task again.";
        };
    }
}
