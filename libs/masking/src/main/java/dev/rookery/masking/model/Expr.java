package dev.rookery.masking.model;

import java.util.List;

/** An expression, reduced to what lineage tells apart. */
public sealed interface Expr {
    /** @param position of the output column that it means as a sort key */
    record Literal(int position) implements Expr {
        public static final Literal PLAIN = new Literal(0);
        /** A parameter, or a number whose value was not kept. */
        public static final Literal ANY_POSITION = new Literal(-1);
    }

    /** A column or a whole row, after its qualifiers. */
    record Name(List<String> parts) implements Expr {}

    /** {@code table} is empty for the columns of all tables. */
    record Star(String table) implements Expr {}

    record Variable() implements Expr {}

    /** A function, whose name keeps its qualifier. */
    record Call(String name, List<Expr> arguments) implements Expr {}

    /** An operator, or any other syntax that computes a value from its operands. */
    record Operation(List<Expr> operands) implements Expr {}

    /** An operation whose result may be labelled as its first operand is, or with {@code label}: a cast, say. */
    record Wrapper(String label, List<Expr> operands) implements Expr {}

    /** AND, OR, XOR or NOT. */
    record Logic(List<Expr> operands) implements Expr {}

    /** {@code =}, {@code <>} or IN. */
    record Equal(Expr left, List<Expr> right) implements Expr {}

    record IsNull(Expr operand) implements Expr {}

    record Count(List<Expr> arguments) implements Expr {}

    record Window(List<Expr> partition, List<Expr> order) implements Expr {}

    record Subquery(Query query) implements Expr {}

    record Exists(Query query) implements Expr {}

    /** Values that go into a table, a variable or a file. */
    record Store(List<Expr> values) implements Expr {}
}
