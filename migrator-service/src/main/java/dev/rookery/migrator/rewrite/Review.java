package dev.rookery.migrator.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.migrator.rewrite.Finding.Verdict;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.grammar.StatementParser;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.CreateTable.Role;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** Judges a rewritten definition: whether the target will take it, and which functions and objects it needs. */
final class Review {
    private static final int UNFIT_EXPRESSION = 1901;

    private Review() {}

    static void of(String statement, String sqlMode, Site site) {
        byte[] text = statement.getBytes(UTF_8);
        Parse parse = StatementParser.parse(new dev.rookery.sql.lex.Tokens(
                text, 0, text.length, SqlMode.of(sqlMode), SourceFacts.versionId(site.target.version())));
        if (parse instanceof Parse.Tree(Node root)) {
            root.walk(node -> visit(node, site));
        }
        if (site.obstacle() != null) {
            return;
        }
        Optional<Probes.Refusal> own = parse instanceof Parse.Invalid invalid
                ? Optional.of(new Probes.Refusal(Errors.SYNTAX, invalid.message()))
                : Optional.empty();
        site.target
                .parse(statement, sqlMode)
                .map(Abilities.Judgement::refusal)
                .orElse(own)
                .or(() ->
                        site.is(ObjectKind.TABLE) ? tryTable(new CreateTable(Tokens.of(text)), site) : Optional.empty())
                .ifPresent(refusal -> site.cannotLoad(
                        refusal.error() == UNFIT_EXPRESSION ? Feature.GENERATED_COLUMNS : Feature.LATERAL_IN_OBJECT,
                        refusal.error(),
                        "MariaDB refuses it: "
                                + own.filter(found -> refusal.error() == Errors.SYNTAX)
                                        .orElse(refusal)
                                        .reason()));
    }

    private static void visit(Node node, Site site) {
        if (node.kind() == NodeKind.TABLE_NAME) {
            site.uses.add(new SchemaObject(
                    ObjectKind.TABLE, requireNonNullElse(node.qualifier(), site.schema), node.value()));
        }
        Node function = node.kind() == NodeKind.FUNCTION_CALL ? node.find(NodeKind.FUNCTION_NAME) : null;
        if (function == null) {
            return;
        }
        String name = function.value().toLowerCase(Locale.ROOT);
        boolean stored =
                site.functions.contains(name) && !site.source.builtIns().contains(name);
        if (function.qualifier() != null || stored) {
            site.uses.add(
                    new SchemaObject(ObjectKind.FUNCTION, requireNonNullElse(function.qualifier(), site.schema), name));
        } else if (!site.target.takesCall(name, argumentCount(node, function))) {
            String detail = "It calls %s, which the target lacks%s."
                    .formatted(name.toUpperCase(Locale.ROOT), site.target.hasBuiltIn(name) ? " in this form" : "");
            if (site.isProgram()) {
                site.report(
                        Feature.MYSQL_ONLY_FUNCTION,
                        Verdict.RUNTIME_FAIL,
                        Feature.MYSQL_ONLY_FUNCTION.error,
                        detail,
                        null);
            } else {
                site.cannotLoad(Feature.MYSQL_ONLY_FUNCTION, Feature.MYSQL_ONLY_FUNCTION.error, detail);
            }
        }
    }

    /** A literal makes no node, so the commas are counted. */
    private static int argumentCount(Node call, Node function) {
        int count = call.limit() - function.limit() > 2 ? 1 : 0;
        int depth = 0;
        for (int at = function.limit(); at < call.limit(); at++) {
            TokenType type = call.tokens().type(at);
            depth += type == TokenType.OPEN ? 1 : type == TokenType.CLOSE ? -1 : 0;
            count += depth == 1 && type == TokenType.COMMA ? 1 : 0;
        }
        return count;
    }

    /** Only a server that makes a table judges its expressions. What a temporary table cannot have is left out. */
    private static Optional<Probes.Refusal> tryTable(CreateTable table, Site site) {
        boolean computes = table.elements().stream()
                .anyMatch(element -> Columns.isGenerated(element)
                        || element.role() == Role.OTHER
                        || element.tokens().type(element.tokens().find(1, "DEFAULT") + 1) == TokenType.OPEN);
        if (!computes) {
            return Optional.empty();
        }
        Tokens sql = table.tokens();
        int collate = sql.find(0, "COLLATE");
        int collation = sql.type(collate + 1) == TokenType.EQUAL ? collate + 2 : collate + 1;
        return site.target.tryTable(table.elements().stream()
                        .filter(element -> element.role() != Role.FOREIGN_KEY && element.role() != Role.FULLTEXT_KEY)
                        .map(element -> element.tokens().toString())
                        .collect(Collectors.joining(",", "(", ")"))
                + " ENGINE=" + sql.name(sql.find(0, "ENGINE") + 2)
                + (collate < 0 ? " CHARSET=binary" : " COLLATE=" + sql.name(collation)));
    }
}
