package dev.rookery.masking.parse;

import dev.rookery.masking.model.Expr;
import dev.rookery.masking.model.Unreadable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.ArrayExpression;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.CollateExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.FilterOverImpl;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcParameter;
import net.sf.jsqlparser.expression.JsonFunction;
import net.sf.jsqlparser.expression.JsonFunctionExpression;
import net.sf.jsqlparser.expression.JsonFunctionType;
import net.sf.jsqlparser.expression.JsonKeyValuePair;
import net.sf.jsqlparser.expression.LambdaExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.MethodCallExpression;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.RowConstructor;
import net.sf.jsqlparser.expression.RowGetExpression;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.UserVariable;
import net.sf.jsqlparser.expression.VariableAssignment;
import net.sf.jsqlparser.expression.WindowDefinition;
import net.sf.jsqlparser.expression.operators.conditional.AndExpression;
import net.sf.jsqlparser.expression.operators.conditional.OrExpression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.NotEqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.AllTableColumns;
import net.sf.jsqlparser.statement.select.FunctionAllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Expressions of the model, from the library's tree. A node of any other type is computed from all that is below it. */
final class LibraryExpressions {
    private final LibraryNames names;
    private final LibraryReader queries;

    LibraryExpressions(LibraryNames names, LibraryReader queries) {
        this.names = names;
        this.queries = queries;
    }

    List<Expr> all(@Nullable Collection<?> nodes) {
        return nodes == null ? List.of() : nodes.stream().map(this::of).toList();
    }

    List<Expr> optional(@Nullable Object node) {
        return node == null ? List.of() : List.of(of(node));
    }

    Expr of(Object node) {
        return switch (node) {
            case Select select -> new Expr.Subquery(queries.query(select));
            case Column column -> column(column);
            case AllColumns star -> star(star);
            case Function function -> function(function);
            case AnalyticExpression function -> analytic(function);
            case WindowDefinition window -> window(window);
            case LongValue number ->
                number.getValue() > 0 ? new Expr.Literal((int) number.getValue()) : Expr.Literal.ANY_POSITION;
            case JdbcParameter parameter -> Expr.Literal.ANY_POSITION;
            case StringValue text -> Expr.Literal.PLAIN;
            case NullValue none -> Expr.Literal.PLAIN;
            case BooleanValue truth -> Expr.Literal.PLAIN;
            case DateTimeLiteralExpression time -> Expr.Literal.PLAIN;
            case UserVariable variable -> new Expr.Variable();
            case VariableAssignment assignment -> new Expr.Store(below(assignment));
            case SignedExpression signed -> {
                Expr operand = of(signed.getExpression());
                yield operand instanceof Expr.Literal ? operand : new Expr.Operation(List.of(operand));
            }
            case AndExpression and -> new Expr.Logic(chain(and));
            case OrExpression or -> new Expr.Logic(chain(or));
            case NotExpression not -> new Expr.Logic(below(not));
            case EqualsTo equal -> equality(equal);
            case NotEqualsTo unequal -> equality(unequal);
            case InExpression in -> in(in);
            case IsNullExpression test -> new Expr.IsNull(of(test.getLeftExpression()));
            case ExistsExpression exists
            when exists.getRightExpression() instanceof Select select -> new Expr.Exists(queries.query(select));
            case OrderByElement key -> {
                LibraryNodes.requireOnly(key, "expression");
                yield of(key.getExpression());
            }
            default -> labelled(node);
        };
    }

    /** The nodes whose label in a result is that of an operand, or a word of their own. */
    private Expr labelled(Object node) {
        return switch (node) {
            case CastExpression cast -> {
                Expr operand = of(cast.getLeftExpression());
                String type = cast.getColDataType() == null
                        ? ""
                        : cast.getColDataType().getDataType();
                yield operand instanceof Expr.Literal
                        ? Expr.Literal.PLAIN
                        : new Expr.Wrapper(typeLabel(type), List.of(operand));
            }
            case CollateExpression collate -> new Expr.Wrapper("", below(collate));
            case ArrayExpression element -> new Expr.Wrapper("", below(element));
            case CaseExpression choice ->
                new Expr.Wrapper(
                        "case",
                        Stream.concat(
                                        optional(choice.getElseExpression()).stream(),
                                        below(choice, "elseExpression").stream())
                                .toList());
            case ArrayConstructor array -> new Expr.Call("array", all(array.getExpressions()));
            case JsonFunction json
            when Set.of(JsonFunctionType.ARRAY, JsonFunctionType.OBJECT).contains(json.getType()) ->
                new Expr.Call(json.getType() == JsonFunctionType.ARRAY ? "json_array" : "json_object", below(json));
            case JsonFunctionExpression member -> of(member.getExpression());
            case JsonKeyValuePair member -> new Expr.Call("row", below(member));
            case FilterOverImpl windowed ->
                new Expr.Operation(List.of(
                        new Expr.Operation(below(windowed, "partitionBy", "orderBy")),
                        new Expr.Window(
                                all(windowed.getPartitionExpressionList()), all(windowed.getOrderByElements()))));
            case RowConstructor<?> row -> new Expr.Call("row", all(row));
            // PostgreSQL reads (x).f as f(x), unless x has such a field.
            case RowGetExpression field ->
                new Expr.Call(names.take(field.getColumnName()), List.of(of(field.getExpression())));
            case ParenthesedExpressionList<?> list when list.size() == 1 -> of(list.getFirst());
            case MethodCallExpression method -> throw new Unreadable("a method call cannot be followed");
            case LambdaExpression lambda -> throw new Unreadable("a lambda cannot be followed");
            case Table table -> throw new Unreadable("a table stands where a value should");
            default -> new Expr.Operation(below(node));
        };
    }

    private static String typeLabel(String type) {
        String last = type.substring(type.lastIndexOf('.') + 1).strip();
        return last.matches("\"\\w*\"") ? PlainText.decoded(last) : last.replaceFirst("\\W.*", "");
    }

    private List<Expr> below(Object node, String... except) {
        return all(LibraryNodes.children(node, except));
    }

    // Long chains lean left, and would be deeper than the stack.
    private List<Expr> chain(BinaryExpression last) {
        List<Expr> operands = new ArrayList<>();
        Expression left = last;
        for (; left.getClass() == last.getClass(); left = ((BinaryExpression) left).getLeftExpression()) {
            operands.add(of(((BinaryExpression) left).getRightExpression()));
        }
        operands.add(of(left));
        return operands;
    }

    private Expr equality(BinaryExpression equal) {
        return new Expr.Equal(of(equal.getLeftExpression()), List.of(of(equal.getRightExpression())));
    }

    private Expr in(InExpression in) {
        List<Expr> right = switch (in.getRightExpression()) {
            case ParenthesedExpressionList<?> list -> all(list);
            case Select select -> List.of(of(select));
            default -> throw new Unreadable("IN is followed by neither a list nor a query");
        };
        return new Expr.Equal(of(in.getLeftExpression()), right);
    }

    private Expr column(Column column) {
        List<String> parts = names.of(column.getTable());
        if (column.getReturningQualifier() != null) {
            parts.add(names.take(column.getReturningQualifier()));
        }
        parts.add(names.take(column.getColumnName()));
        Expr name = new Expr.Name(parts);
        return column.getArrayConstructor() == null
                ? name
                : new Expr.Wrapper("", List.of(name, new Expr.Operation(below(column.getArrayConstructor()))));
    }

    private Expr star(AllColumns star) {
        LibraryNodes.requireOnly(star, "table exceptKeyword");
        if (star instanceof FunctionAllColumns) {
            throw new Unreadable("a star after a function stands for unknown columns");
        }
        return new Expr.Star(
                star instanceof AllTableColumns of ? names.of(of.getTable()).getLast() : "");
    }

    Expr function(Function function) {
        if (function.getMultipartName() == null || function.getAttribute() != null) {
            throw new Unreadable("the call of `%.40s` cannot be followed".formatted(function.getName()));
        }
        String name = function.getMultipartName().stream().map(names::take).collect(Collectors.joining("."));
        List<Expr> rest = below(function, "nameparts", "parameters");
        if (name.equalsIgnoreCase("count") && rest.isEmpty()) {
            return count(all(function.getParameters()));
        }
        return new Expr.Call(
                name,
                Stream.concat(all(function.getParameters()).stream(), rest.stream())
                        .toList());
    }

    private static Expr count(List<Expr> arguments) {
        return new Expr.Count(arguments.equals(List.of(new Expr.Star(""))) ? List.of() : arguments);
    }

    private Expr analytic(AnalyticExpression function) {
        String name =
                Stream.of(function.getName().split("[. ]")).map(names::take).collect(Collectors.joining("."));
        boolean counts = name.equalsIgnoreCase("count");
        List<Expr> first = optional(function.getExpression());
        List<Expr> arguments = new ArrayList<>(counts ? List.of(count(first)) : first);
        arguments.addAll(below(function, "expression", "windowDef"));
        WindowDefinition window = function.getWindowDefinition();
        // The order of WITHIN GROUP is kept there too, and decides the value.
        arguments.add(
                function.getType() == AnalyticType.WITHIN_GROUP ? new Expr.Operation(below(window)) : window(window));
        return new Expr.Call(name, arguments);
    }

    private Expr window(WindowDefinition window) {
        return new Expr.Window(all(window.getPartitionExpressionList()), below(window, "partitionBy"));
    }
}
