package dev.rookery.masking.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.Placeholders;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.redash.RedashSession;
import dev.rookery.masking.value.MaskedSession;
import dev.rookery.sql.Syntax;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Redash's own list of tables may be old, and does not tell views from tables. So the server behind it is asked, as it
 * would be without Redash. Of another kind of server only the standard catalogue is, and a view cannot be followed.
 */
final class RedashDefinitions implements Definitions {
    private static final String STANDARD = """
            SELECT t.table_schema AS own_schema, t.table_type AS kind, c.column_name AS col
            FROM %1$sINFORMATION_SCHEMA.TABLES t JOIN %1$sINFORMATION_SCHEMA.COLUMNS c
              ON c.table_schema = t.table_schema AND c.table_name = t.table_name
            WHERE LOWER(t.table_name) = LOWER(?)""";

    private final RedashSession redash;
    private final SqlSession session;
    private final @Nullable Definitions server;

    RedashDefinitions(RedashSession redash) {
        this.redash = redash;
        session = new ValuesInline(redash);
        server = redash.knowsDialect() ? Definitions.ofDialect(session) : null;
    }

    @Override
    public Stamped<Optional<Definition>> relation(List<String> name) {
        // How the server reads a backslash in a string is not known.
        if (name.stream().anyMatch(part -> part.contains("\\"))) {
            return Stamped.once(Optional.empty());
        }
        try {
            return Stamped.once(
                    server == null ? standard(name) : server.relation(name).answer());
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.STATEMENT_FAILED) {
                throw e;
            }
            return Stamped.once(Optional.empty());
        }
    }

    @Override
    public boolean takesRow(String function) {
        return !function.equals("count");
    }

    @Override
    public boolean knowsServer() {
        return false;
    }

    @Override
    public Stamped<Behaviour> function(String name, boolean asTable) {
        return Stamped.lasting(BuiltIns.behaviour(session.syntax().dialect(), name, asTable));
    }

    /** Which schema a name means is a guess here, so each table that bears it counts. */
    private Optional<Definition> standard(List<String> name) {
        String schema = name.size() > 1 ? name.get(name.size() - 2) : "";
        // BigQuery has a catalogue for each data set.
        boolean ownCatalogue = redash.sourceType().startsWith("bigquery");
        if (name.size() > 2 || (ownCatalogue && !schema.matches("\\w+"))) {
            return Optional.empty();
        }
        List<TextRow> rows =
                TextRow.query(session, STANDARD.formatted(ownCatalogue ? schema + "." : ""), name.getLast()).stream()
                        .filter(row -> schema.isEmpty() || schema.equalsIgnoreCase(row.text("own_schema")))
                        .toList();
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        Set<Definition.Trait> traits = EnumSet.of(Definition.Trait.UNORDERED);
        if (!rows.stream().allMatch(row -> row.text("kind").equalsIgnoreCase("BASE TABLE"))) {
            traits.add(Definition.Trait.OPAQUE);
        }
        List<Definition.Part> columns = TextRow.texts(rows, "col").stream()
                .distinct()
                .map(column -> new Definition.Part(column, false, List.of(), false))
                .toList();
        return Optional.of(Definition.table(schema, name.getLast(), columns, traits));
    }

    /** Redash takes no parameters. Those of the catalogue's queries are names without a backslash. */
    private static final class ValuesInline extends MaskedSession<SqlSession> implements SqlSession {
        ValuesInline(SqlSession redash) {
            super(redash, MaskRules.NONE);
        }

        @Override
        public Outcome execute(SqlStatement statement, ResultSink results) {
            Iterator<Parameter> values = statement.parameters().iterator();
            String sql = Placeholders.replace(
                    statement,
                    syntax(),
                    mark -> "'" + ((Parameter.Text) values.next()).value().replace("'", "''") + "'");
            return clear.execute(SqlStatement.of(sql.getBytes(UTF_8), syntax(), List.of()), results);
        }

        @Override
        public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
            return clear.explain(statement, analyze, results);
        }

        @Override
        public Syntax syntax() {
            return clear.syntax();
        }

        @Override
        public void useSchema(String schema) {
            clear.useSchema(schema);
        }

        @Override
        public String quote(String name) {
            return clear.quote(name);
        }
    }
}
