package dev.rookery.masking.catalog;

import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Probe;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.sql.Dialect;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

final class SqliteDefinitions implements Definitions {
    private static final String TABLE = """
            SELECT l.schema AS own_schema, l.name AS rel, l.type AS kind, s.sql AS ddl,
              EXISTS (SELECT 1 FROM main.sqlite_schema WHERE type = 'trigger') AS triggered
            FROM pragma_table_list(?) l LEFT JOIN (
              SELECT 'main' AS db, type, name, sql FROM main.sqlite_schema
              UNION ALL SELECT 'temp', type, name, sql FROM temp.sqlite_schema
            ) s ON s.db = l.schema AND s.name = l.name AND s.type IN ('table', 'view')
            WHERE lower(?) IN ('', l.schema) ORDER BY l.schema DESC""";
    private static final String VERSION = "SELECT schema_version FROM pragma_schema_version()";
    // SQLITE_ERROR. A lock that is not to be had has a code of its own.
    private static final int IN_TRANSACTION = 1;
    private static final Pattern SELF_CONTAINED = Pattern.compile("(?is).*\\bUSING\\s+(fts[345]|rtree)\\s*\\(.*");

    private final SqlSession session;

    SqliteDefinitions(SqlSession session) {
        this.session = session;
    }

    @Override
    public Stamped<Optional<Definition>> relation(List<String> name) {
        // Taken first, so that a change in between shows. Only this session can change its temporary tables.
        Stamp version = new Stamp.Asked(VERSION, version(TextRow.query(session, VERSION)));
        String table = name.getLast().replaceFirst("(?i)^(sqlite(_temp)?)_schema$", "$1_master");
        Optional<Definition> found =
                TextRow.query(session, TABLE, table, name.size() > 1 ? name.getFirst() : "").stream()
                        .findFirst()
                        .map(this::definition);
        return found.filter(own -> own.schema().equals("main")).isPresent()
                ? Stamped.lasting(found, version)
                : Stamped.once(found);
    }

    @Override
    public List<Probe> probes(Set<Stamp> stamps) {
        return Stamp.probes(stamps, SqliteDefinitions::version);
    }

    /** A write waits for whoever writes now. In a transaction no other's DDL can follow the check. */
    @Override
    public void awaitDdl(Set<Stamp> stamps, boolean writes) {
        if (!writes) {
            return;
        }
        try {
            TextRow.query(session, "BEGIN IMMEDIATE");
        } catch (RookeryException e) {
            Failure.ServerError error = e.failure().serverError();
            if (error != null && error.errorCode() == IN_TRANSACTION) {
                return;
            }
            throw e;
        }
        TextRow.query(session, "ROLLBACK");
    }

    @Override
    public Stamped<Behaviour> function(String name, boolean asTable) {
        return Stamped.lasting(BuiltIns.behaviour(Dialect.SQLITE, name, asTable));
    }

    private static String version(List<TextRow> rows) {
        return rows.getFirst().text("schema_version");
    }

    private Definition definition(TextRow table) {
        String schema = table.text("own_schema");
        String name = table.text("rel");
        String kind = table.text("kind");
        String ddl = table.text("ddl");
        List<TextRow> rows = TextRow.query(session, "SELECT * FROM pragma_table_xinfo(?, ?)", name, schema);
        Map<String, List<String>> inputs = kind.equals("table") ? Ddl.inputs(ddl, session.syntax()) : Map.of();
        List<String> all = TextRow.texts(rows, "name");
        List<Definition.Part> columns = new ArrayList<>();
        for (TextRow row : rows) {
            int hidden = row.number("hidden");
            List<String> own = inputs.get(row.text("name").toLowerCase(Locale.ROOT));
            // A full-text search on one column can name any other.
            columns.add(new Definition.Part(
                    row.text("name"),
                    hidden == 1,
                    kind.equals("virtual") ? all : hidden > 1 && own != null ? own : List.of(),
                    hidden > 1 && own == null));
        }
        if (kind.equals("view")) {
            return Ddl.view(schema, name, columns, ddl, session.syntax(), schema.equals("temp") ? "" : schema);
        }
        List<String> keys = rows.stream()
                .filter(row -> row.number("pk") > 0 && row.text("type").equalsIgnoreCase("INTEGER"))
                .map(row -> row.text("name"))
                .toList();
        Stream.of("rowid", "oid", "_rowid_")
                .filter(alias -> all.stream().noneMatch(alias::equalsIgnoreCase))
                .forEach(alias -> columns.add(new Definition.Part(alias, true, keys, false)));
        Set<Definition.Trait> traits = EnumSet.noneOf(Definition.Trait.class);
        if (kind.equals("virtual")) {
            traits.add(SELF_CONTAINED.matcher(ddl).matches() ? Definition.Trait.SHARES_ROWS : Definition.Trait.OPAQUE);
        } else if (kind.equals("shadow")) {
            traits.add(Definition.Trait.OPAQUE);
        }
        if (table.flag("triggered")) {
            traits.add(Definition.Trait.TRIGGERS);
        }
        return Definition.table(schema, name, columns, traits);
    }
}
