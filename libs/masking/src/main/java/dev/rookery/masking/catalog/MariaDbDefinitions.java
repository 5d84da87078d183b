package dev.rookery.masking.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Probe;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks with SHOW, which unlike information_schema sees temporary tables, and is several times faster. */
final class MariaDbDefinitions implements Definitions {
    private static final String SHOW = "SHOW CREATE TABLE ";
    private static final String TRIGGERS = """
            SELECT 1 FROM information_schema.triggers
            WHERE event_object_schema = _utf8mb4 X'%s' AND event_object_table = _utf8mb4 X'%s' LIMIT 1""";
    private static final int MOST_REMEMBERED = 1_000;
    private static final Set<Integer> BROKEN_VIEW = Set.of(1345, 1356, 1449);
    private static final Pattern BORROWING_ENGINE =
            Pattern.compile("\\) ENGINE=(MRG_MYISAM|FEDERATED|SPIDER|CONNECT)", Pattern.CASE_INSENSITIVE);

    private static final Pattern COUNTER = Pattern.compile("(\n\\).*?) AUTO_INCREMENT=\\d+");

    private final SqlSession session;
    private final Map<List<String>, Remembered> remembered = new HashMap<>();
    private @Nullable String currentSchema;

    private record Remembered(String ddl, Definition definition) {}

    MariaDbDefinitions(SqlSession session) {
        this.session = session;
    }

    @Override
    public Stamped<Optional<Definition>> relation(List<String> name) {
        String schema = name.size() > 1 ? name.get(name.size() - 2) : currentSchema();
        List<String> full = List.of(schema, name.getLast());
        if (schema.isEmpty()) {
            return Stamped.once(Optional.empty());
        }
        String quoted = session.quote(schema) + "." + session.quote(name.getLast());
        String question = SHOW + quoted;
        List<TextRow> created = unlessDenied(question);
        String ddl = ddl(created);
        Remembered known = remembered.get(full);
        if (known == null || ddl.isEmpty() || !known.ddl().equals(ddl)) {
            List<TextRow> columns = unlessDenied("SHOW COLUMNS FROM " + quoted);
            if (columns.isEmpty() || mayBeCut(columns)) {
                return Stamped.once(Optional.empty());
            }
            boolean view =
                    created.isEmpty() ? !isTable(full) : created.getFirst().optional("Create View") != null;
            known = new Remembered(ddl, definition(schema, name.getLast(), ddl, view, columns));
            if (remembered.size() == MOST_REMEMBERED) {
                remembered.clear();
            }
            remembered.put(full, known);
        }
        Optional<Definition> found = Optional.of(known.definition());
        return ddl.isEmpty() ? Stamped.once(found) : Stamped.lasting(found, new Stamp.Asked(question, ddl));
    }

    @Override
    public Stamped<Behaviour> function(String name, boolean asTable) {
        Behaviour builtIn = BuiltIns.behaviour(Dialect.MARIADB, name, asTable);
        if (!name.regionMatches(true, 0, "st_", 0, 3)) {
            return Stamped.lasting(builtIn);
        }
        // The spatial functions are known only by their prefix, which a stored one may have too.
        String stored = "SELECT 1 FROM information_schema.routines WHERE routine_name = ? LIMIT 1";
        return Stamped.once(TextRow.query(session, stored, name).isEmpty() ? builtIn : Behaviour.UNSEEN);
    }

    /** The server keeps no version of a definition that is cheaper to ask for than its text. */
    @Override
    public List<Probe> probes(Set<Stamp> stamps) {
        return Stamp.probes(stamps, MariaDbDefinitions::ddl);
    }

    /** SHOW goes ahead of DDL that is queued for a lock. */
    @Override
    public void awaitDdl(Set<Stamp> stamps, boolean writes) {
        for (Stamp stamp : stamps) {
            if (stamp instanceof Stamp.Asked shown) {
                unlessDenied("SELECT 1 FROM " + shown.query().substring(SHOW.length()) + " LIMIT 0");
            }
        }
    }

    /** MySQL shows a trigger only to those who may change it. */
    @Override
    public Stamped<Boolean> hasUnlistedTriggers(Definition table) {
        if (session.syntax().dialect() == Dialect.MYSQL) {
            return Stamped.lasting(true);
        }
        String question = TRIGGERS.formatted(hex(table.schema()), hex(table.name()));
        return TextRow.query(session, question).isEmpty()
                ? Stamped.lasting(false, new Stamp.NoRows(question))
                : Stamped.once(true);
    }

    @Override
    public void forget() {
        currentSchema = null;
    }

    private static String hex(String name) {
        return HexFormat.of().formatHex(name.getBytes(UTF_8));
    }

    /** Without the table's counter, which each insert moves. Empty if the server would not tell. */
    private static String ddl(List<TextRow> created) {
        if (created.isEmpty()) {
            return "";
        }
        String table = created.getFirst().optional("Create Table");
        if (table == null) {
            return created.getFirst().text("Create View");
        }
        return table.contains(" AUTO_INCREMENT=") ? COUNTER.matcher(table).replaceFirst("$1") : table;
    }

    private Definition definition(String schema, String name, String ddl, boolean view, List<TextRow> rows) {
        // The server prints strings with backslashes, whatever the mode.
        Syntax syntax = new Syntax(session.syntax().dialect(), session.syntax().ansiQuotes(), true);
        Map<String, List<String>> inputs = view ? Map.of() : Ddl.inputs(ddl, syntax);
        List<Definition.Part> columns = new ArrayList<>();
        for (TextRow row : rows) {
            String column = row.text("Field");
            List<String> own = inputs.get(column.toLowerCase(Locale.ROOT));
            boolean opaque = !view && own == null && row.text("Extra").contains("GENERATED");
            columns.add(new Definition.Part(
                    column, row.text("Extra").contains("INVISIBLE"), requireNonNullElse(own, List.of()), opaque));
        }
        if (view && !schema.matches("mysql|sys|performance_schema|(?i)information_schema")) {
            return Ddl.view(schema, name, columns, ddl, syntax, schema);
        }
        List<String> keys = rows.stream()
                .filter(row -> row.text("Key").equals("PRI"))
                .map(row -> row.text("Field"))
                .toList();
        columns.add(new Definition.Part("_rowid", true, keys, false));
        if (ddl.contains("WITH SYSTEM VERSIONING")) {
            Stream.of("row_start", "row_end")
                    .forEach(time -> columns.add(new Definition.Part(time, true, List.of(), false)));
        }
        Set<Definition.Trait> traits = EnumSet.noneOf(Definition.Trait.class);
        if (ddl.startsWith("CREATE TEMPORARY")) {
            traits.add(Definition.Trait.SHADOWS);
        }
        if (BORROWING_ENGINE.matcher(ddl).find()) {
            traits.add(Definition.Trait.SHARES_ROWS);
        }
        return Definition.table(schema, name, columns, traits);
    }

    /** SHOW takes no LIMIT that would override the session's. */
    private boolean mayBeCut(List<TextRow> rows) {
        return TextRow.query(session, "SELECT @@sql_select_limit <= %d AS cut LIMIT 1".formatted(rows.size()))
                .getFirst()
                .flag("cut");
    }

    private boolean isTable(List<String> name) {
        return TextRow.query(
                        session,
                        "SELECT table_type AS kind FROM information_schema.tables WHERE table_schema = ? AND table_name = ? LIMIT 2",
                        name.getFirst(),
                        name.getLast())
                .stream()
                .map(row -> !row.text("kind").equals("VIEW"))
                .reduce(Boolean::logicalAnd)
                .orElse(false);
    }

    private String currentSchema() {
        if (currentSchema == null) {
            currentSchema = TextRow.query(session, "SELECT DATABASE() AS name LIMIT 1")
                    .getFirst()
                    .text("name");
        }
        return currentSchema;
    }

    private List<TextRow> unlessDenied(String sql) {
        try {
            return TextRow.query(session, sql);
        } catch (RookeryException e) {
            Failure.ServerError error = e.failure().serverError();
            if (error != null
                    && (String.valueOf(error.sqlState()).startsWith("42") || BROKEN_VIEW.contains(error.errorCode()))) {
                return List.of();
            }
            throw e;
        }
    }
}
