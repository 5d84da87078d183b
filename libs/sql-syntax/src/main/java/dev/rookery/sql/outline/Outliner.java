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

    /** Each keeps its tree, so that very short ones take some fifty times their size. */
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
        boolean inOracleRun = false;
        ScriptParser parser = new ScriptParser(source.bytes(), settings);
        for (ParsedStatement statement = parser.next(); statement != null; statement = parser.next()) {
            Tokens tokens = statement.parse().tokens();
            boolean isDdl = DDL.contains(tokens.keyword(0));
            ddl += isDdl ? 1 : 0;
            if (isDdl && tokens.keyword(0).equals("CREATE") && ++creations > MOST_CREATIONS) {
                throw new RookeryException(
                        ErrorCode.LIMIT_REACHED,
                        "The script has more than 100,000 CREATE statements.",
                        "Outline it in parts.");
            }
            switch (statement.parse()) {
                case Parse.Tree(Node root) -> {
                    if (isDdl && root.childCount() == 1 && root.child(0).first() == 0) {
                        Node definition = root.child(0);
                        applied += (definition.kind() == NodeKind.REST_STATEMENT
                                        ? rest.apply(definition)
                                        : catalog.apply(definition))
                                ? 1
                                : 0;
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
}
