package dev.rookery.lsp;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.lsp.KnownObjects.Known;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.grammar.Expected;
import dev.rookery.sql.grammar.StatementParser;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.NodeKind;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionItemKind;
import org.eclipse.lsp4j.ParameterInformation;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureInformation;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.jspecify.annotations.Nullable;

/** Help while a statement is being typed. It seldom parses then, so names in scope are found from its tokens. */
final class Completions {
    private static final Set<String> BEFORE_VARIABLE = Set.of("DECLARE", "IN", "OUT", "INOUT");

    private final Document document;
    private final Position cursor;
    private final KnownObjects known;
    private final Style style;
    private final Tokens tokens;
    private final int offset;

    /** The token being typed, or the one that would follow the cursor. */
    private final int index;

    private final Map<String, CompletionItem> items = new LinkedHashMap<>();

    Completions(List<Document> documents, Position cursor, Style style) {
        document = documents.getFirst();
        this.cursor = cursor;
        this.style = style;
        known = new KnownObjects(documents);
        Analysis analysis = document.analysis();
        offset = document.sourceOffset(cursor);
        ParsedStatement statement = analysis.statementAt(offset);
        tokens = statement == null
                ? new Tokens(analysis.source.bytes(), offset, offset, analysis.finalMode, analysis.settings.versionId())
                : new Tokens(
                        analysis.source.bytes(),
                        statement.piece().start(),
                        statement.piece().end(),
                        statement.parse().tokens().mode(),
                        analysis.settings.versionId());
        index = (int) IntStream.range(0, tokens.count())
                .filter(at -> tokens.end(at) < offset
                        || (tokens.end(at) == offset
                                && !Vocabulary.spelling(tokens.symbols()[at]).isEmpty()
                                && !isName(at)))
                .count();
    }

    static String quoted(String name) {
        boolean plain = name.matches("[\\p{L}_][\\p{L}\\d_$]*")
                && !Vocabulary.isReserved(Math.max(Vocabulary.symbol(name.toUpperCase(Locale.ROOT)), 0));
        return plain || name.matches("`([^`]|``)+`") ? name : "`" + name.replace("`", "``") + "`";
    }

    private boolean isName(int at) {
        return at >= 0
                && at < tokens.count()
                && EnumSet.of(TokenType.WORD, TokenType.NAME, TokenType.QUOTED_NAME)
                        .contains(tokens.type(at));
    }

    private boolean isUnreservedName(int at) {
        return isName(at) && !Vocabulary.isReserved(tokens.symbols()[at]);
    }

    List<CompletionItem> items() {
        boolean inToken = index < tokens.count() && tokens.start(index) < offset;
        if (inToken ? !isName(index) && !tokens.text(index).startsWith("`") : isInComment()) {
            return List.of();
        }
        Expected expected = StatementParser.expectedAt(tokens, index);
        if (index > 1 && tokens.type(index - 1) == TokenType.DOT) {
            addMembersOf(tokens.value(index - 2));
        } else if (index > 0
                && tokens.type(index - 1) == TokenType.SLASH
                && expected.keywords().isEmpty()) {
            addRestPaths();
        } else {
            expected.keywords()
                    .forEach(word ->
                            add(style.upperCaseKeywords() ? word : Symbol.key(word), CompletionItemKind.Keyword, null));
            addNames(expected.kinds());
        }
        // An editor does not count an opening backtick to the word, so each item says what it replaces.
        int end = inToken && tokens.type(index) == TokenType.QUOTED_NAME ? tokens.end(index) : offset;
        Range replaced = inToken ? document.sourceRange(tokens.start(index), end) : new Range(cursor, cursor);
        for (CompletionItem item : items.values()) {
            boolean bare = item.getKind() == CompletionItemKind.Keyword
                    || item.getKind() == CompletionItemKind.Function
                    || item.getKind() == CompletionItemKind.Folder;
            item.setTextEdit(Either.forLeft(new TextEdit(replaced, bare ? item.getLabel() : quoted(item.getLabel()))));
            item.setFilterText(inToken && tokens.text(index).startsWith("`") ? "`" + item.getLabel() + "`" : null);
        }
        return List.copyOf(items.values());
    }

    private boolean isInComment() {
        byte[] text = tokens.bytes();
        int from = index > 0 ? tokens.end(index - 1) : Math.min(tokens.from(), offset);
        while (index == 0 && tokens.count() == 0 && from > 0 && text[from - 1] != '\n' && text[from - 1] != '\r') {
            from--;
        }
        Lexer lexer = Lexer.ofScript(text, from, offset, tokens.syntax());
        boolean open = false;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            open = (type == TokenType.LINE_COMMENT || type == TokenType.UNCLOSED) && lexer.end() == offset;
        }
        return open;
    }

    private void addNames(Set<NodeKind> kinds) {
        if (kinds.contains(NodeKind.COLUMN_REF) || kinds.contains(NodeKind.COLUMN_NAME)) {
            tablesInStatement().values().forEach(this::addColumns);
        }
        if (kinds.contains(NodeKind.COLUMN_REF)) {
            tablesInStatement().keySet().forEach(name -> add(name, CompletionItemKind.Class, null));
        }
        for (int at = 1; at < tokens.count(); at++) {
            if (at != index
                    && isUnreservedName(at)
                    && kinds.contains(isCommonTable(at) ? NodeKind.TABLE_NAME : NodeKind.COLUMN_REF)
                    && (isCommonTable(at) || isVariable(at))) {
                add(tokens.value(at), isCommonTable(at) ? CompletionItemKind.Class : CompletionItemKind.Variable, null);
            }
        }
        if (kinds.contains(NodeKind.TABLE_NAME) || kinds.contains(NodeKind.SEQUENCE_NAME)) {
            known.relations.forEach(table -> add(table.name(), CompletionItemKind.Class, table.schema()));
        }
        if (kinds.contains(NodeKind.ROUTINE_NAME) || kinds.contains(NodeKind.FUNCTION_NAME)) {
            known.routines.forEach(routine -> add(routine.name(), CompletionItemKind.Method, routine.schema()));
        }
        if (kinds.contains(NodeKind.FUNCTION_NAME)) {
            Vocabulary.builtInFunctions()
                    .forEach(name -> add(
                            style.upperCaseKeywords() ? name : Symbol.key(name), CompletionItemKind.Function, null));
        }
        if (kinds.contains(NodeKind.SCHEMA_NAME) || kinds.contains(NodeKind.TABLE_NAME)) {
            known.schemas.forEach(schema -> add(schema, CompletionItemKind.Module, null));
        }
    }

    private boolean isCommonTable(int at) {
        return tokens.keyword(at + 1).equals("AS") && tokens.keyword(at + 2).equals("(");
    }

    /** Declared, or a parameter: a name after a parenthesis or comma, with a type after it. */
    private boolean isVariable(int at) {
        String before = tokens.keyword(at - 1);
        return tokens.keyword(0).equals("CREATE")
                && isName(at + 1)
                && (BEFORE_VARIABLE.contains(before)
                        || ((before.equals("(") || before.equals(","))
                                && tokens.keyword(at + 1)
                                        .matches(".*(INT|CHAR|TEXT|BLOB|DATE|TIME|DECIMAL|DOUBLE|FLOAT|BOOL|JSON).*")));
    }

    /** The known tables that the statement names, by alias or name. */
    private Map<String, Known> tablesInStatement() {
        Map<String, Known> tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int at = 1; at < tokens.count(); at++) {
            String schema = at > 1 && tokens.type(at - 1) == TokenType.DOT ? tokens.value(at - 2) : "";
            Known table = at != index && isUnreservedName(at) && tokens.type(at + 1) != TokenType.DOT
                    ? known.find(schema, tokens.value(at), false)
                    : null;
            if (table != null) {
                int alias = tokens.keyword(at + 1).equals("AS") ? at + 2 : at + 1;
                tables.put(tokens.value(alias != index && isUnreservedName(alias) ? alias : at), table);
                if (tokens.keyword(at + 1).equals("FOR")
                        && tokens.keyword(at + 2).equals("EACH")) {
                    tables.putAll(Map.of("NEW", table, "OLD", table));
                }
            }
        }
        return tables;
    }

    private void addMembersOf(String qualifier) {
        Known table = tablesInStatement().getOrDefault(qualifier, known.find("", qualifier, false));
        if (table != null) {
            addColumns(table);
        }
        Stream.concat(known.relations.stream(), known.routines.stream())
                .filter(object -> object.schema().equalsIgnoreCase(qualifier))
                .forEach(object -> add(
                        object.name(),
                        object.object() instanceof Outline.Routine
                                ? CompletionItemKind.Method
                                : CompletionItemKind.Class,
                        null));
    }

    private void addColumns(Known table) {
        table.columns().forEach(column -> add(column, CompletionItemKind.Field, table.name()));
    }

    private void addRestPaths() {
        for (Outline.RestService service : document.analysis().outline().rest().services()) {
            Stream.concat(Stream.of(service.path()), service.schemas().stream().map(Outline.RestSchema::path))
                    .forEach(path -> add(path.substring(path.indexOf('/') + 1), CompletionItemKind.Folder, null));
        }
    }

    private void add(String label, CompletionItemKind kind, @Nullable String detail) {
        CompletionItem item = new CompletionItem(label);
        item.setKind(kind);
        item.setDetail(detail);
        item.setSortText("%05d".formatted(items.size()));
        items.putIfAbsent(kind + label, item);
    }

    /** For the stored routine whose argument list the cursor is in. */
    @Nullable
    SignatureHelp signature() {
        int depth = 0;
        int commas = 0;
        for (int at = index - 1; at > 0; at--) {
            depth += tokens.type(at) == TokenType.CLOSE ? 1 : tokens.type(at) == TokenType.OPEN ? -1 : 0;
            commas += depth == 0 && tokens.type(at) == TokenType.COMMA ? 1 : 0;
            if (depth < 0) {
                String schema = at > 2 && tokens.type(at - 2) == TokenType.DOT ? tokens.value(at - 3) : "";
                Known called = known.find(schema, tokens.value(at - 1), true);
                return called != null && called.object() instanceof Outline.Routine routine
                        ? new SignatureHelp(List.of(describe(routine)), 0, commas)
                        : null;
            }
        }
        return null;
    }

    private static SignatureInformation describe(Outline.Routine routine) {
        List<String> parameters = routine.parameters().stream()
                .map(parameter -> (requireNonNullElse(parameter.mode(), "") + " " + parameter.name() + " "
                                + parameter.type())
                        .strip())
                .toList();
        String label = routine.name() + "(" + String.join(", ", parameters) + ")"
                + (routine.returns() == null ? "" : " RETURNS " + routine.returns());
        return new SignatureInformation(
                label,
                requireNonNullElse(routine.comment(), ""),
                parameters.stream().map(ParameterInformation::new).toList());
    }
}
