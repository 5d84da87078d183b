package dev.rookery.schema.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.schema.project.DeploymentScript;
import dev.rookery.schema.script.Statement;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.script.Script;
import dev.rookery.sql.script.ScriptReader;
import dev.rookery.sql.script.ScriptStatement;
import dev.rookery.transfer.server.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs a deployment script on one session, up to its first error. */
final class ScriptRun {
    private static final int HEAD_BYTES = 400;
    private static final int SHOWN_CHARACTERS = 120;
    private static final Set<Integer> REFUSALS = Set.of(32100, 32101, 32102);

    private final LiveSchema schema;
    private final Session session;
    private final Syntax syntax;
    private final DeploymentScript script;
    private final Commentary commentary;
    private final Cancellation cancellation;
    private boolean onlyPrepared = true;
    private boolean tablesDone;

    /**
     * @param onlyPrepared nothing ran but settings and the deployment's own routines, which mark the version view before they change more
     * @param tablesDone section 140, or every 240 on the way, ran to its end
     */
    record Stop(Failure cause, boolean onlyPrepared, boolean tablesDone) {
        /** Whether the script's own check of the schema ended it. */
        boolean isRefusal() {
            return cause.serverError() != null
                    && REFUSALS.contains(cause.serverError().errorCode());
        }
    }

    ScriptRun(LiveSchema schema, DeploymentScript script, Commentary commentary, Cancellation cancellation) {
        this.schema = schema;
        session = schema.session();
        syntax = Syntax.of(session.version().mariaDb() ? Dialect.MARIADB : Dialect.MYSQL);
        this.script = script;
        this.commentary = commentary;
        this.cancellation = cancellation;
    }

    /**
     * Empty if the schema has reached the script's version.
     *
     * @param statements the script, with its placeholders filled
     */
    Optional<Stop> run(Script statements) {
        try (ScriptReader reader = statements.open(syntax)) {
            session.execute("SET NAMES utf8mb4, sql_mode = DEFAULT");
            for (ScriptStatement statement = reader.next(); statement != null; statement = reader.next()) {
                cancellation.throwIfCancelled();
                runOne(statement);
            }
            if (!schema.version().equals(script.version())) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "%s ran to its end, but did not set the version to %s."
                                .formatted(script.name(), script.version()),
                        "");
            }
            return Optional.empty();
        } catch (RookeryException e) {
            // After a cancel the session is killed, and fails in any number of ways.
            return Optional.of(new Stop(
                    cancellation.isCancelled() ? Cancellation.failure().failure() : e.failure(),
                    onlyPrepared,
                    tablesDone));
        }
    }

    private void runOne(ScriptStatement located) {
        // A script's first statement starts with its licence.
        Lexer lexer = Lexer.ofStatement(located.sql(), syntax);
        lexer.nextCode();
        String head = new String(
                located.sql(), lexer.start(), Math.min(located.sql().length - lexer.start(), HEAD_BYTES), UTF_8);
        Statement statement = new Statement(head, "");
        onlyPrepared = onlyPrepared && isPreparation(statement);
        commentary.step("Line " + located.line());
        try {
            session.execute(located.sql());
            tablesDone = tablesDone || isTableStep(statement);
            if (statement.verb().equals("SET") && statement.names().contains("unique_checks")) {
                // Other tools' scripts turn it off, and then MariaDB can lose rows that are inserted into a new table.
                session.execute("SET unique_checks = 1");
            }
        } catch (RookeryException e) {
            String shown = head.replaceAll("\\s+", " ").replaceFirst("(?i)(IDENTIFIED|PASSWORD)\\b.*", "$1 ...");
            throw new RookeryException(
                    e.failure()
                            .at(("Line %d of %s (%." + SHOWN_CHARACTERS + "s) failed%s")
                                    .formatted(located.line(), script.name(), shown, step(e))),
                    e);
        }
    }

    /** The server does not say which of the nested procedures failed, so Rookery's scripts keep a note. */
    private String step(RookeryException failure) {
        try {
            String step = failure.code() == ErrorCode.STATEMENT_FAILED ? session.value("SELECT @msm_step") : "";
            return step.isEmpty() ? "" : " in " + step;
        } catch (RookeryException lost) {
            return "";
        }
    }

    private static boolean isTableStep(Statement statement) {
        return statement.verb().equals("CALL") && statement.names().contains("msm_create_or_update");
    }

    private static boolean isPreparation(Statement statement) {
        List<Statement.Subject> subjects = Stream.of("CREATE", "DROP")
                .flatMap(verb -> statement.subjectsOf(verb).stream().limit(1))
                .toList();
        return switch (statement.verb()) {
            case "SET", "USE" -> true;
            case "CALL" -> isTableStep(statement);
            default ->
                subjects.stream()
                        .anyMatch(subject -> subject.isRoutine()
                                ? subject.name().startsWith("msm_")
                                : subject.isSchema() && statement.verb().equals("CREATE") && !statement.replaces());
        };
    }
}
