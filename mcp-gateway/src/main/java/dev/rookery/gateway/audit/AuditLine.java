package dev.rookery.gateway.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Profile;
import dev.rookery.contracts.Failure;
import dev.rookery.db.connection.CallTrace;
import dev.rookery.tools.Caller;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/**
 * Writes a call in the form that {@link AuditEntry} reads. It is on every call's path, mostly before the JIT has seen
 * it, so it appends text and keeps what seldom changes. Thread-safe.
 */
final class AuditLine {
    private static final int LONGEST_NAME = 512;

    private record Second(long epochSecond, String text) {}

    private record Target(Profile profile, String fields) {}

    private record Who(Caller caller, @Nullable String client, String fields) {}

    private volatile Second second = new Second(0, "");
    private volatile @Nullable Target target;
    private volatile @Nullable Who who;

    byte[] of(FinishedCall call) {
        StringBuilder line = new StringBuilder(512).append("{\"v\":" + AuditEntry.VERSION + ",\"time\":\"");
        time(line, System.currentTimeMillis() - call.nanos() / 1_000_000);
        line.append(who(call.request()));
        line.append(",\"tool\":\"").append(call.request().tool()).append('"');
        CallTrace trace = call.trace();
        List<Profile> profiles = trace.profiles();
        if (!profiles.isEmpty()) {
            line.append(target(profiles.getFirst()));
            name(line, "other_connection", profiles.size() > 1 ? profiles.get(1).name() : null);
            Subject subject = Subject.of(call);
            name(line, "schema", subject.schema());
            name(line, "object", subject.object());
            name(line, "file", subject.file());
            text(line, "statement", subject.statement());
        }
        if (trace.statementCount() > 0) {
            line.append(",\"statements\":").append(trace.statementCount());
        }
        if (trace.rows() >= 0) {
            line.append(",\"rows\":").append(trace.rows());
        }
        if (trace.affectedRows() > 0) {
            line.append(",\"affected_rows\":").append(trace.affectedRows());
        }
        thousandths(line.append(",\"ms\":").append(call.nanos() / 1_000_000), call.nanos() / 1_000 % 1_000);
        line.append(",\"outcome\":\"").append(call.outcome()).append('"');
        // The failure's text stays out: a server's message quotes values.
        Failure.ServerError server =
                call.failure() == null ? null : call.failure().serverError();
        if (server != null) {
            line.append(",\"error_code\":").append(server.errorCode());
            name(line, "sql_state", server.sqlState());
        }
        return line.append("}\n").toString().getBytes(UTF_8);
    }

    private void time(StringBuilder line, long epochMillis) {
        Second known = second;
        if (known.epochSecond() != epochMillis / 1_000) {
            String text = Instant.ofEpochSecond(epochMillis / 1_000).toString();
            known = new Second(epochMillis / 1_000, text.substring(0, text.length() - 1));
            second = known;
        }
        thousandths(line.append(known.text()), epochMillis % 1_000).append("Z\"");
    }

    @SuppressWarnings("ReferenceEquality") // A miss only costs the work that a hit saves.
    private String who(FinishedCall.Request request) {
        Who known = who;
        if (known == null || known.caller() != request.caller() || known.client() != request.client()) {
            Caller.Login login = request.caller().login();
            UUID userId = login.userId();
            StringBuilder fields = new StringBuilder();
            name(fields, "user", login.user());
            name(fields, "user_id", userId == null ? null : userId.toString());
            name(fields, "via", login.via());
            name(
                    fields,
                    "address",
                    request.caller().sole() ? null : request.caller().address());
            name(fields, "client", request.client());
            known = new Who(request.caller(), request.client(), fields.toString());
            who = known;
        }
        return known.fields();
    }

    @SuppressWarnings("ReferenceEquality") // The same holds here.
    private String target(Profile profile) {
        Target known = target;
        if (known == null || known.profile() != profile) {
            StringBuilder fields = new StringBuilder();
            name(fields, "connection", profile.name());
            name(fields, "uri", profile.uri().toString());
            known = new Target(profile, fields.toString());
            target = known;
        }
        return known.fields();
    }

    private static StringBuilder thousandths(StringBuilder line, long count) {
        return line.append(count < 10 ? ".00" : count < 100 ? ".0" : ".").append(count);
    }

    private static void name(StringBuilder line, String key, @Nullable String value) {
        text(
                line,
                key,
                value != null && value.length() > LONGEST_NAME ? value.substring(0, LONGEST_NAME) + "…" : value);
    }

    private static void text(StringBuilder line, String key, @Nullable String value) {
        if (value != null) {
            JsonStringEncoder.getInstance()
                    .quoteAsString(value, line.append(",\"").append(key).append("\":\""));
            line.append('"');
        }
    }
}
