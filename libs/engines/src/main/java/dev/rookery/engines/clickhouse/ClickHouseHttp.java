package dev.rookery.engines.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Json;
import dev.rookery.engines.HttpLink;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.StatementFailure;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * ClickHouse's HTTP interface. Its makers' client is of no use here: it follows redirects, takes the answer from there
 * for success, and sends a statement a second time after a 429 or 503, none of which can be switched off.
 */
final class ClickHouseHttp {
    private static final String FORMAT_HEADER = "X-ClickHouse-Format";
    private static final int MOST_ERROR_BYTES = 16 * 1024;
    private static final Set<Integer> UNKNOWN_TABLE = Set.of(60, 81);
    private static final int UNKNOWN_COLUMN = 47;
    private static final int READ_ONLY = 164;
    private static final int SESSION_EXPIRED = 372;

    private final HttpLink link;
    private final String login;

    ClickHouseHttp(Endpoint endpoint) {
        link = new HttpLink(endpoint.uri());
        String user = endpoint.uri().user();
        login = HttpLink.basicLogin(
                user.isEmpty() ? "default" : user, endpoint.password().reveal());
    }

    /**
     * Returns the number of rows written.
     *
     * @param options those of the interface, and the server's settings
     * @throws IOException where the statement's fate is not known, or its session is gone
     */
    long send(String sql, Map<String, String> options, Duration limit, ResultSink results) throws IOException {
        // The server then answers only when the query has ended, so that an error cannot arrive amid the rows.
        String path = options.entrySet().stream()
                .map(option -> "&" + option.getKey() + "="
                        + URLEncoder.encode(option.getValue(), UTF_8).replace("+", "%20"))
                .collect(Collectors.joining("", "/?wait_end_of_query=1", ""));
        HttpRequest.Builder request = link.request(path)
                .header("Authorization", login)
                .header("User-Agent", "rookery")
                .header("Content-Type", "text/plain; charset=UTF-8")
                .header(FORMAT_HEADER, TabSeparated.FORMAT)
                .POST(HttpRequest.BodyPublishers.ofString(sql));
        return link.exchange(request, limit, reply -> read(reply, results));
    }

    boolean isOpen() {
        return link.isOpen();
    }

    void close() {
        link.close();
    }

    private static long read(HttpResponse<InputStream> reply, ResultSink results) throws IOException {
        requireSuccess(reply);
        String format = reply.headers().firstValue(FORMAT_HEADER).orElse(TabSeparated.FORMAT);
        if (!format.equals(TabSeparated.FORMAT) && reply.body().read() >= 0) {
            throw StatementFailure.unsupported(
                    "The statement ran, but asked for the format " + format + ".",
                    "Leave FORMAT out; output_format chooses the form.");
        }
        TabSeparated.stream(reply.body(), results);
        return Json.MAPPER
                .readTree(reply.headers().firstValue("X-ClickHouse-Summary").orElse("{}"))
                .path("written_rows")
                .asLong(0);
    }

    private static void requireSuccess(HttpResponse<InputStream> reply) throws IOException {
        Optional<Integer> code = reply.headers()
                .firstValue("X-ClickHouse-Exception-Code")
                .filter(text -> text.matches("[1-9]\\d{0,8}"))
                .map(Integer::valueOf);
        if (code.isEmpty()) {
            if (reply.statusCode() != 200) {
                throw new IOException("the answer is HTTP " + reply.statusCode() + ", and not ClickHouse's");
            }
            return;
        }
        String message = new String(reply.body().readNBytes(MOST_ERROR_BYTES), UTF_8)
                .replaceFirst("^Code: \\d+\\. DB::Exception: ", "")
                .replaceFirst("(?s) \\(version .*", "")
                .strip();
        if (code.get() == SESSION_EXPIRED) {
            throw new IOException(message);
        }
        throw StatementFailure.of(message, code.get(), null, advice(code.get()), null);
    }

    private static String advice(int code) {
        if (UNKNOWN_TABLE.contains(code)) {
            return StatementFailure.SEE_TABLES;
        }
        return code == UNKNOWN_COLUMN
                ? StatementFailure.SEE_COLUMNS
                : code == READ_ONLY ? StatementFailure.READ_ONLY : StatementFailure.TRY_AGAIN;
    }
}
