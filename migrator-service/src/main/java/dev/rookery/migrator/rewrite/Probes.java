package dev.rookery.migrator.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.util.Optional;
import java.util.Set;

/** Asks a server what it would make of a statement. */
final class Probes {
    /** No such stored function, or no right to look for one. */
    private static final Set<Integer> NO_FUNCTION = Set.of(1305, 1630, 1370, 1044, 1046);

    /** @param error the server's number */
    record Refusal(int error, String reason) {}

    private Probes() {}

    static Optional<Refusal> run(Session session, String sql) {
        try {
            session.execute(sql);
            return Optional.empty();
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.STATEMENT_FAILED) {
                throw e;
            }
            return Optional.of(new Refusal(Errors.numberOf(e), e.failure().problem()));
        }
    }

    /** The server parses the statement, and does not run it. */
    static Optional<Refusal> prepare(Session session, String sql) {
        session.execute("SET @rookery_probe = _utf8mb4 " + Names.hex(sql.getBytes(UTF_8)));
        return run(session, "PREPARE rookery_probe FROM @rookery_probe");
    }

    static int errorOf(Session session, String sql) {
        return prepare(session, sql).map(Refusal::error).orElse(0);
    }

    static boolean lacksFunction(int error) {
        return NO_FUNCTION.contains(error);
    }

    /** A keyword with a syntax of its own counts too. */
    static boolean isBuiltIn(Session session, String name) {
        return !lacksFunction(
                errorOf(session, "SELECT " + (name.matches("[A-Za-z]\\w*") ? name : Names.quote(name)) + "(NULL)"));
    }
}
