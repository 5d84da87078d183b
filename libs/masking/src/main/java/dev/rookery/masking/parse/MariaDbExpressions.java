package dev.rookery.masking.parse;

import dev.rookery.masking.model.Expr;
import dev.rookery.masking.model.Query;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Expressions of the model, from nodes that list their operands and operators in the order written. */
final class MariaDbExpressions {
    private static final Set<TokenType> LITERALS = EnumSet.of(
            TokenType.STRING,
            TokenType.NATIONAL_STRING,
            TokenType.INTEGER,
            TokenType.DECIMAL,
            TokenType.HEX_NUMBER,
            TokenType.HEX_STRING,
            TokenType.BITS,
            TokenType.PLACEHOLDER,
            TokenType.NULL_ESCAPE);
    private static final Set<String> AROUND_LITERALS =
            Set.of("NULL", "TRUE", "FALSE", "DATE", "TIME", "TIMESTAMP", "-", "+");
    private static final Set<String> CONNECTIVES = Set.of("AND", "OR", "XOR", "&&");
    private static final Set<String> EQUALITIES = Set.of("=", "<=>", "<>", "!=", "IN");
    private static final Set<String> SORTING_FUNCTIONS = Set.of("MEDIAN", "PERCENTILE_CONT", "PERCENTILE_DISC");
    private static final Set<NodeKind> NOT_OPERANDS = EnumSet.of(NodeKind.NAME, NodeKind.ALIAS, NodeKind.FUNCTION_NAME);
    private static final int LONGEST_POSITION = 5;

    private final Function<Node, Query> queries;

    /** A child, or else one of the node's own tokens. */
    private record Piece(@Nullable Node child, Tokens tokens, int token) {
        String keyword() {
            return child == null ? tokens.keyword(token) : "";
        }

        TokenType type() {
            return child == null ? tokens.type(token) : TokenType.END;
        }

        int nesting() {
            return type() == TokenType.OPEN ? 1 : type() == TokenType.CLOSE ? -1 : 0;
        }
    }

    MariaDbExpressions(Function<Node, Query> queries) {
        this.queries = queries;
    }

    static List<String> names(Node dotted) {
        List<String> names = new ArrayList<>(dotted.childCount());
        for (int i = 0; i < dotted.childCount(); i++) {
            names.add(dotted.child(i).value());
        }
        return names;
    }

    Expr of(Node node) {
        return switch (node.kind()) {
            case COLUMN_REF -> new Expr.Name(names(node));
            case SUBQUERY, QUERY -> new Expr.Subquery(queries.apply(node));
            case FUNCTION_CALL -> call(node);
            case EXPRESSION -> condition(pieces(node));
            default -> new Expr.Operation(computed(pieces(node)));
        };
    }

    /** The expressions among a node's parts. One that is a single token has no node. */
    List<Expr> operands(Node owner) {
        List<Expr> operands = new ArrayList<>();
        for (Piece piece : pieces(owner)) {
            if (piece.child() == null
                    ? piece.type() == TokenType.AT_NAME
                            || LITERALS.contains(piece.type())
                            || piece.keyword().equals("TRUE")
                    : !NOT_OPERANDS.contains(piece.child().kind())) {
                operands.add(operand(List.of(piece)));
            }
        }
        return operands;
    }

    /** The one expression that stands so many parts into a node. */
    Expr at(Node owner, int index) {
        return operand(pieces(owner).subList(index, index + 1));
    }

    /** The right-hand sides of a list of assignments. */
    List<Expr> assigned(Node clause) {
        List<Piece> pieces = pieces(clause);
        List<Expr> values = new ArrayList<>();
        for (int i = 1; i < pieces.size(); i++) {
            if (pieces.get(i - 1).keyword().endsWith("=")) {
                values.add(operand(pieces.subList(i, i + 1)));
            }
        }
        return values;
    }

    List<List<Expr>> rows(Node values) {
        List<List<Expr>> rows = new ArrayList<>();
        boolean inRow = false;
        for (Piece piece : pieces(values)) {
            if (piece.nesting() != 0) {
                inRow = piece.nesting() > 0 && rows.add(new ArrayList<>());
            } else if (inRow && piece.type() != TokenType.COMMA) {
                rows.getLast().add(operand(List.of(piece)));
            }
        }
        return rows;
    }

    Expr windows(Node clause) {
        return window(pieces(clause));
    }

    private Expr call(Node call) {
        Node name = call.find(NodeKind.FUNCTION_NAME);
        List<Expr> arguments = operands(call);
        // The quotes stay, as the server prints a stored function with them and a built-in one without.
        return name == null ? new Expr.Operation(arguments) : new Expr.Call(name.collapsedText(), arguments);
    }

    private Expr condition(List<Piece> pieces) {
        if (pieces.size() == 1) {
            return operand(pieces);
        }
        List<Expr> operands = new ArrayList<>();
        boolean pipesMeanOr = !pieces.getFirst().tokens().mode().pipesAsConcat();
        int depth = 0;
        int start = 0;
        int equality = -1;
        for (int i = 0; i < pieces.size(); i++) {
            depth += pieces.get(i).nesting();
            String keyword = depth == 0 ? pieces.get(i).keyword() : "";
            if (CONNECTIVES.contains(keyword) || (pipesMeanOr && keyword.equals("||"))) {
                operands.add(condition(pieces.subList(start, i)));
                start = i + 1;
            }
            equality = EQUALITIES.contains(keyword) ? i : equality;
        }
        if (start > 0) {
            operands.add(condition(pieces.subList(start, pieces.size())));
            return new Expr.Logic(operands);
        }
        int last = pieces.size() - 1;
        if (pieces.getFirst().keyword().equals("NOT")) {
            return new Expr.Logic(List.of(condition(pieces.subList(1, pieces.size()))));
        }
        int is = pieces.get(last - 1).keyword().equals("NOT") ? last - 2 : last - 1;
        if (pieces.getLast().keyword().equals("NULL")
                && is > 0
                && pieces.get(is).keyword().equals("IS")) {
            return new Expr.IsNull(operand(pieces.subList(0, is)));
        }
        return equality > 0 ? equality(pieces, equality) : operand(pieces);
    }

    private Expr equality(List<Piece> pieces, int at) {
        List<Piece> right = pieces.subList(at + 1, pieces.size());
        Expr left = operand(pieces.subList(0, pieces.get(at - 1).keyword().equals("NOT") ? at - 1 : at));
        boolean list = pieces.get(at).keyword().equals("IN")
                && right.getFirst().nesting() > 0
                && closing(right, 0) == right.size() - 1;
        if (!list) {
            return new Expr.Equal(left, List.of(operand(right)));
        }
        return new Expr.Equal(
                left,
                right.subList(1, right.size() - 1).stream()
                        .filter(piece -> piece.type() != TokenType.COMMA)
                        .map(piece -> operand(List.of(piece)))
                        .toList());
    }

    private Expr operand(List<Piece> pieces) {
        Node only = pieces.size() == 1
                ? pieces.getFirst().child()
                : pieces.size() == 3 && pieces.getFirst().nesting() > 0
                        ? pieces.get(1).child()
                        : null;
        if (only != null) {
            return of(only);
        }
        if (pieces.size() == 1 && pieces.getFirst().type() == TokenType.AT_NAME) {
            return new Expr.Variable();
        }
        if (isLiteral(pieces)) {
            return literal(pieces.getLast());
        }
        return new Expr.Operation(computed(pieces));
    }

    private static boolean isLiteral(List<Piece> pieces) {
        for (Piece piece : pieces) {
            boolean introducer = piece.child() == null
                    && piece.tokens().bytes()[piece.tokens().start(piece.token())] == '_';
            if (!LITERALS.contains(piece.type()) && !AROUND_LITERALS.contains(piece.keyword()) && !introducer) {
                return false;
            }
        }
        return true;
    }

    private static Expr literal(Piece piece) {
        if (piece.type() == TokenType.INTEGER
                && piece.tokens().text(piece.token()).length() <= LONGEST_POSITION) {
            return new Expr.Literal(Integer.parseInt(piece.tokens().text(piece.token())));
        }
        boolean mayBePosition = piece.type() == TokenType.INTEGER
                || piece.type() == TokenType.PLACEHOLDER
                || piece.keyword().equals("TRUE");
        return mayBePosition ? Expr.Literal.ANY_POSITION : Expr.Literal.PLAIN;
    }

    /** All that flows into a run of operators and of functions that are keywords. */
    private List<Expr> computed(List<Piece> pieces) {
        List<Expr> operands = new ArrayList<>();
        boolean stores = false;
        boolean sorts = false;
        for (int i = 0; i < pieces.size(); i++) {
            Piece piece = pieces.get(i);
            String keyword = piece.keyword();
            boolean opens = i + 1 < pieces.size() && pieces.get(i + 1).nesting() > 0;
            if (piece.child() != null && piece.child().kind() != NodeKind.NAME) {
                boolean exists = i > 0 && pieces.get(i - 1).keyword().equals("EXISTS");
                operands.add(exists ? new Expr.Exists(queries.apply(piece.child())) : of(piece.child()));
            } else if (piece.type() == TokenType.AT_NAME) {
                operands.add(new Expr.Variable());
            } else if (LITERALS.contains(piece.type())) {
                operands.add(literal(piece));
            } else if (opens && Set.of("COUNT", "OVER", "VALUE", "VALUES").contains(keyword)) {
                List<Piece> inside = pieces.subList(i + 2, closing(pieces, i + 1));
                i += inside.size() + 2;
                // VALUES(c) is what the statement itself inserts, which is checked there.
                operands.add(
                        switch (keyword) {
                            case "COUNT" -> new Expr.Count(computed(inside));
                            case "OVER" -> window(inside);
                            default -> Expr.Literal.PLAIN;
                        });
            }
            stores |= keyword.equals(":=");
            sorts |= SORTING_FUNCTIONS.contains(keyword);
        }
        if (sorts) {
            operands.add(new Expr.Window(List.of(), List.copyOf(operands)));
        }
        return stores ? List.of(new Expr.Store(operands)) : operands;
    }

    private Expr window(List<Piece> pieces) {
        List<Expr> partition = new ArrayList<>();
        List<Expr> order = new ArrayList<>();
        List<Expr> keys = order;
        for (Piece piece : pieces) {
            keys = piece.keyword().equals("PARTITION")
                    ? partition
                    : piece.keyword().equals("ORDER") ? order : keys;
            if (piece.child() != null && piece.child().kind() != NodeKind.NAME) {
                keys.add(of(piece.child()));
            }
        }
        return new Expr.Window(partition, order);
    }

    private static int closing(List<Piece> pieces, int opening) {
        int at = opening;
        for (int depth = 1; depth > 0; depth += pieces.get(at).nesting()) {
            at++;
        }
        return at;
    }

    private static List<Piece> pieces(Node node) {
        List<Piece> pieces = new ArrayList<>();
        addPieces(node, pieces);
        return pieces;
    }

    private static void addPieces(Node node, List<Piece> pieces) {
        int token = node.first();
        for (int i = 0; i <= node.childCount(); i++) {
            Node child = i < node.childCount() ? node.child(i) : null;
            for (; token < (child == null ? node.limit() : child.first()); token++) {
                pieces.add(new Piece(null, node.tokens(), token));
            }
            if (child != null && child.kind() == NodeKind.LIST) {
                addPieces(child, pieces);
            } else if (child != null) {
                pieces.add(new Piece(child, node.tokens(), token));
            }
            token = child == null ? token : child.limit();
        }
    }
}
