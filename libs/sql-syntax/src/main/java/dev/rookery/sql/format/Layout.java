package dev.rookery.sql.format;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.Set;
import java.util.function.IntConsumer;

/** Decides where the lines of one statement break. A part that fits is printed as it is. */
final class Layout {
    private static final Set<String> CONNECTIVES = Set.of("AND", "OR", "XOR");
    private static final Set<String> CASE_BRANCHES = Set.of("WHEN", "ELSE");

    private final Printer printer;
    private final Tokens tokens;
    private final String level;

    /** Where the joins of the table references being printed start. */
    private String joinIndent;

    Layout(Node root, Style style, Output out) {
        printer = new Printer(root, style, out);
        tokens = root.tokens();
        level = style.indent();
        joinIndent = level;
    }

    /** A statement that was one line and fits stays so. */
    void statement(Node node) {
        if (printer.wasOneLine(node) && printer.fits(node.limit()) && (node.first() == 0 || !isCompound(node))) {
            printer.printUpTo(node.limit());
        } else {
            joinIndent = printer.indent() + level + level;
            parts(node);
        }
    }

    private static boolean isCompound(Node statement) {
        Node handler = statement.kind() == NodeKind.DECLARATION ? statement.find(NodeKind.STATEMENT) : null;
        return statement.has(NodeKind.STATEMENTS) || statement.has("BEGIN") || (handler != null && isCompound(handler));
    }

    private void print(Node node) {
        switch (node.kind()) {
            case STATEMENT, DECLARATION -> statement(node);
            case SELECT,
                    QUERY,
                    WITH,
                    CLAUSE,
                    JOIN,
                    CHANGE,
                    BODY,
                    CREATE_TABLE,
                    ALTER_TABLE,
                    CREATE_VIEW,
                    CREATE_ROUTINE,
                    CREATE_TRIGGER,
                    CREATE_EVENT,
                    ALTER_EVENT,
                    ACCOUNT_STATEMENT,
                    REST_STATEMENT -> parts(node);
            case DEFINITIONS, BRACES -> oneItemPerLine(node);
            default -> {
                if (printer.fits(node.limit()) && !holdsJoins(node)) {
                    printer.printUpTo(node.limit());
                } else if (node.kind() == NodeKind.LIST) {
                    fill(node);
                } else if (node.kind() == NodeKind.SUBQUERY) {
                    subquery(node);
                } else {
                    parts(node);
                }
            }
        }
    }

    private static boolean holdsJoins(Node node) {
        return node.kind() == NodeKind.LIST && node.has(NodeKind.JOIN);
    }

    /** Prints a node's own tokens and its children, each of which may start a line. */
    private void parts(Node node) {
        String base = node.kind() == NodeKind.CASE ? printer.alignment() : printer.indent();
        String outerJoins = joinIndent;
        joinIndent = node.kind() == NodeKind.CLAUSE ? base + level : joinIndent;
        for (int i = 0; i < node.childCount(); i++) {
            Node child = node.child(i);
            ownTokens(node, child.first(), base);
            if (child.kind() == NodeKind.STATEMENTS) {
                statements(child, node.keyword(0).equals("CASE") ? base + level + level : base + level);
                printer.breakLine(base);
            } else if (child.kind() == NodeKind.LIST
                    && (child.has(NodeKind.ALTERATION) || child.has(NodeKind.PARTITION))) {
                eachOnALine(child, base + level);
            } else {
                placeChild(node, i, base);
                print(child);
            }
        }
        ownTokens(node, node.limit(), base);
        joinIndent = outerJoins;
    }

    private void ownTokens(Node node, int limit, String base) {
        while (printer.next() < limit) {
            String keyword = tokens.keyword(printer.next());
            boolean isCase = node.kind() == NodeKind.CASE
                    || (node.kind() == NodeKind.STATEMENT && node.keyword(0).equals("CASE"));
            if ((isCase && CASE_BRANCHES.contains(keyword))
                    || (node.kind() == NodeKind.EXPRESSION && CONNECTIVES.contains(keyword))
                    || (keyword.equals("DO") && node.has(NodeKind.BODY))) {
                printer.breakLine(base + level);
            } else if (keyword.equals("END")
                    && (isCase || node.kind() == NodeKind.STATEMENT)
                    && printer.next() > node.first() + 1) {
                printer.breakLine(base);
            }
            printer.printUpTo(printer.next() + 1);
        }
    }

    private void placeChild(Node parent, int index, String base) {
        Node child = parent.child(index);
        if (child.first() == parent.first()) {
            return;
        }
        switch (child.kind()) {
            case CLAUSE, RETURNS, CHARACTERISTIC, PARTITIONING -> printer.breakLine(base + level);
            case JOIN -> printer.breakLine(joinIndent);
            case SET_OPERATOR -> printer.breakLine(base);
            case SELECT, VALUES, SUBQUERY, QUERY -> {
                if (parent.kind() == NodeKind.QUERY) {
                    printer.breakLine(base);
                } else if (child.kind() != NodeKind.SUBQUERY) {
                    printer.breakLine(base + level);
                }
            }
            case BODY -> {
                if (isCompound(child.child(0))) {
                    printer.breakLine(base);
                } else if (!parent.has("DO")) {
                    printer.breakLine(base + level);
                }
            }
            case STATEMENT -> printer.breakLine(isCompound(child) ? base : base + level);
            case JOIN_CONDITION, OPTION, TABLE_OPTION, REFERENCES, ALTERATION, GENERATED, CHECK -> {
                if (!printer.fits(child.limit())) {
                    printer.breakLine(base + level);
                }
            }
            default -> {}
        }
    }

    private void statements(Node list, String indent) {
        for (int i = 0; i < list.childCount(); i++) {
            printer.startParagraph(indent);
            statement(list.child(i));
            printer.printUpTo(list.child(i).limit() + 1);
        }
    }

    private void subquery(Node node) {
        String base = printer.indent();
        printer.printUpTo(node.first() + 1);
        printer.breakLine(base + level);
        Node query = node.child(0);
        if (printer.fits(query.limit())) {
            printer.printUpTo(query.limit());
        } else {
            parts(query);
        }
        printer.breakLine(base);
        printer.printUpTo(node.limit());
    }

    /** Items fill the line, and go on below the first. */
    private void fill(Node list) {
        String alignment = printer.alignment();
        boolean holdsJoins = holdsJoins(list);
        items(list, itemLimit -> {
            if (printer.next() > list.first() && !printer.fits(itemLimit)) {
                printer.breakLine(alignment);
            }
            if (!holdsJoins && printer.fits(itemLimit)) {
                printer.printUpTo(itemLimit);
            }
        });
    }

    private void eachOnALine(Node list, String indent) {
        items(list, itemLimit -> printer.breakLine(indent));
    }

    /** Prints a comma list, and tells {@code beforeItem} where each item will end. That may print the item itself. */
    private void items(Node list, IntConsumer beforeItem) {
        int child = 0;
        while (printer.next() < list.limit()) {
            int firstChild = child;
            int end = printer.next();
            while (end < list.limit() && tokens.type(end) != TokenType.COMMA) {
                end = child < list.childCount() && list.child(child).first() == end
                        ? list.child(child++).limit()
                        : end + 1;
            }
            beforeItem.accept(end);
            for (int i = firstChild; i < child && printer.next() < end; i++) {
                printer.printUpTo(list.child(i).first());
                if (list.child(i).kind() == NodeKind.JOIN) {
                    printer.breakLine(joinIndent);
                }
                print(list.child(i));
            }
            printer.printUpTo(Math.min(end + 1, list.limit()));
        }
    }

    /** For the definitions of a table and the entries between braces. */
    private void oneItemPerLine(Node node) {
        String base = printer.indent();
        printer.separate();
        printer.printUpTo(node.first() + 1);
        if (node.limit() > node.first() + 2) {
            printer.breakLine(base + level);
            for (int i = 0; i < node.childCount(); i++) {
                Node child = node.child(i);
                printer.printUpTo(child.first());
                if (child.kind() == NodeKind.LIST && child.first() == node.first() + 1) {
                    eachOnALine(child, base + level);
                } else {
                    print(child);
                }
            }
            printer.printUpTo(node.limit() - 1);
            printer.breakLine(base);
        }
        printer.printUpTo(node.limit());
    }
}
