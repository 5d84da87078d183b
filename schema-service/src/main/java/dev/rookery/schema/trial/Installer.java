package dev.rookery.schema.trial;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.rehearsal.diff.Schema;
import dev.rookery.rehearsal.server.Collations;
import dev.rookery.schema.project.TrialScripts;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.script.Script;
import dev.rookery.sql.script.ScriptReader;
import dev.rookery.sql.script.ScriptStatement;
import dev.rookery.transfer.dump.Blueprint;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a sandbox show the schema that a script makes. */
record Installer(Scratch scratch) {
    private static final Duration LIMIT = Duration.ofMinutes(10);

    Schema release(TrialScripts scripts, Version version) {
        scratch.clear();
        require(run(scripts.install(version), ""), "A fresh install of " + version + " fails", false);
        return scratch.read(scripts.schemaName());
    }

    /**
     * @param named the schema to compare, of several that the script makes
     * @param model the schema that a script is meant for if it makes none
     */
    Schema file(Script script, Path file, @Nullable String named, @Nullable Schema model) {
        scratch.clear();
        Outline outline = Outline.of(script, file);
        String usual = named != null
                ? named
                : !outline.used().isEmpty() ? outline.used().getFirst() : model != null ? model.name() : "draft";
        List<String> given = Stream.concat(
                        outline.created().isEmpty() ? Stream.of(usual) : Stream.of(), outline.used().stream())
                .distinct()
                .filter(name -> !outline.created().contains(name))
                .toList();
        scratch.visit(crew -> {
            given.forEach(name -> crew.lead()
                    .execute("CREATE DATABASE " + Names.quote(name)
                            + (model == null ? "" : " " + Collations.clause(model.collation()))));
            return given;
        });
        require(
                run(script, outline.created().isEmpty() ? usual : ""),
                file + " cannot be run on an empty " + scratch.server(),
                true);
        List<String> made = scratch.visit(crew -> Blueprint.userSchemas(crew.lead()));
        if (named == null ? made.size() != 1 : !made.contains(named)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "%s makes these schemas: %s.".formatted(file, made.isEmpty() ? "none" : Names.list(made)),
                    "Name one of them with schema_name, beside file_path.");
        }
        return scratch.read(named == null ? made.getFirst() : named);
    }

    Optional<StatementReport> run(Script script, String schema) {
        return scratch.run(script, schema, LIMIT, report -> {});
    }

    private static void require(Optional<StatementReport> failed, String what, boolean hasLines) {
        if (failed.isPresent()) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "%s, at %s(%s): %s"
                            .formatted(
                                    what,
                                    hasLines ? "line " + failed.get().line() + " " : "",
                                    failed.get().sql(),
                                    failed.get().error()),
                    "Correct the SQL. It must create all that it uses.");
        }
    }

    /** The schemas that a script creates and switches to. */
    private record Outline(List<String> created, List<String> used) {

        static Outline of(Script script, Path file) {
            Outline outline = new Outline(new ArrayList<>(), new ArrayList<>());
            Syntax syntax = Syntax.of(Dialect.MARIADB);
            boolean empty = true;
            try (ScriptReader reader = script.open(syntax)) {
                for (ScriptStatement statement = reader.next(); statement != null; statement = reader.next()) {
                    String verb = StatementShape.of(statement.sql(), syntax).firstWord();
                    empty &= verb.isEmpty();
                    if (verb.equals("USE") || verb.equals("CREATE")) {
                        outline.note(Tokens.of(statement.sql()));
                    }
                }
            }
            if (empty) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        file + " holds no statement.",
                        "Name a file with the schema's CREATE statements.");
            }
            return outline;
        }

        private void note(Tokens tokens) {
            int kind = tokens.is(1, "OR", "REPLACE") ? 3 : 1;
            if (tokens.is(0, "USE")) {
                used.add(tokens.name(1));
            } else if (tokens.is(kind, "DATABASE") || tokens.is(kind, "SCHEMA")) {
                created.add(tokens.name(tokens.is(kind + 1, "IF") ? kind + 4 : kind + 1));
            }
        }
    }
}
