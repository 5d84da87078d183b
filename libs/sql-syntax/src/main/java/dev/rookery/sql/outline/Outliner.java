package dev.rookery.sql.outline;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.document.ScriptParser;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies a script's CREATE, ALTER, DROP, RENAME and USE statements in order, without a server. */
public final class Outliner {
    private static final int FORMAT = 1;
    private static final Set<String> DDL = Set.of("CREATE", "ALTER", "DROP", "RENAME", "USE");

    /** In an outline, each column of a few bytes takes some hundred times as much. */
    private static final int MOST_COLUMNS = 250_000;

    private static final int MOST_CREATIONS = 100_000;

    private Outliner() {}

    /** @param file only named in the outline */
    public static Outline outline(SourceText source, @Nullable String file, ScriptSettings settings) {
        Notes notes = new Notes(source);
        Catalog catalog = new Catalog(notes);
        RestCatalog rest = new RestCatalog(source, notes);
        int ddl = 0;
        int applied = 0;
        int creations = 0;
        int[] columns = {0};
        boolean inOracleRun = false;
        ScriptParser parser = new ScriptParser(source.bytes(), settings);
        for (ParsedStatement statement = parser.next(); statement != null; statement = parser.next()) {
            Tokens tokens = statement.parse().tokens();
            boolean isDdl = DDL.contains(tokens.keyword(0));
            ddl += isDdl ? 1 : 0;
            creations += isDdl && tokens.keyword(0).equals("CREATE") ? 1 : 0;
            requireAtMost(creations, MOST_CREATIONS, "CREATE statements");
            switch (statement.parse()) {
                case Parse.Tree(Node root) -> {
                    if (isDdl && root.childCount() == 1 && root.child(0).first() == 0) {
                        Node definition = root.child(0);
                        definition.walk(node -> columns[0] += node.kind() == NodeKind.COLUMN ? 1 : 0);
                        requireAtMost(columns[0], MOST_COLUMNS, "column definitions");
                        applied += (definition.kind() == NodeKind.REST_STATEMENT
                                        ? rest.apply(definition)
                                        : catalog.apply(definition))
                                ? 1
                                : 0;
                        requireAtMost(
                                columns[0] + catalog.copiedMembers(),
                                MOST_COLUMNS,
                                "columns, with the columns and keys that LIKE copies");
                    }
                }
                case Parse.Invalid invalid ->
                    notes.add("syntax-error", false, tokens.start(invalid.token()), invalid::message);
                case Parse.Unchecked unchecked -> {
                    if (!inOracleRun) {
                        notes.add(
                                tokens.mode().oracle() ? "unsupported-sql-mode" : "syntax-error",
                                false,
                                tokens.start(0),
                                unchecked.reason()::message);
                    }
                    inOracleRun = true;
                }
            }
            inOracleRun &= parser.mode().oracle();
        }
        List<Outline.IncludedFile> includes = source.includes().stream()
                .map(include -> new Outline.IncludedFile(
                        include.file().toString(), include.directive().line()))
                .toList();
        return new Outline(
                FORMAT,
                file,
                catalog.build(source),
                rest.build(),
                new Outline.Counts(ddl, applied),
                notes.list(),
                includes.isEmpty() ? null : includes);
    }

    private static void requireAtMost(int count, int most, String what) {
        if (count > most) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The script has more than %d %s.".formatted(most, what),
                    "Outline a part of the script.");
        }
    }
}
