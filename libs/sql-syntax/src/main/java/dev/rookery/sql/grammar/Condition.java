package dev.rookery.sql.grammar;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.Node;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Consumes nothing, and matches when a test of the text ahead, the mode or the version holds. */
final class Condition extends Rule {
    private static final Set<String> DIRECTIONS = Set.of("IN", "OUT", "INOUT");
    private static final Set<String> FIELD_FLAGS =
            Set.of("KEY", "SORTABLE", "NOFILTERING", "ROWOWNERSHIP", "UNNEST", "NOCHECK");
    private static final Set<String> CRUD =
            Set.of("INSERT", "UPDATE", "DELETE", "CHECK", "NOINSERT", "NOUPDATE", "NODELETE", "NOCHECK");

    private final Predicate<Cursor> test;

    private Condition(Predicate<Cursor> test) {
        this.test = test;
    }

    static Condition fromVersion(int versionId) {
        return new Condition(cursor -> cursor.versionId >= versionId);
    }

    static Condition lookAhead(Rule rule, boolean wanted) {
        if (rule instanceof OneToken token && !wanted) {
            return new Condition(cursor -> token.roles[cursor.symbol] == OneToken.REFUSED);
        }
        return new Condition(cursor -> {
            int start = cursor.position;
            int mark = cursor.nodeCount;
            boolean matched = (wanted || cursor.symbol != Vocabulary.PROBE) && rule.match(cursor);
            cursor.nodeCount = mark;
            cursor.moveTo(start);
            return matched == wanted;
        });
    }

    /** The test that a syntax file writes as {@code {name}}. */
    static Condition named(String name) {
        return switch (name) {
            case "pipes_mean_or" ->
                new Condition(cursor -> !cursor.tokens.mode().pipesAsConcat());
            case "pipes_concatenate" ->
                new Condition(cursor -> cursor.tokens.mode().pipesAsConcat());
            case "not_binds_loosely" ->
                new Condition(cursor -> !cursor.tokens.mode().highNotPrecedence());
            case "not_binds_tightly" ->
                new Condition(cursor -> cursor.tokens.mode().highNotPrecedence());
            case "first_item" -> new Condition(cursor -> cursor.tokens.type(cursor.position - 1) != TokenType.COMMA);
            case "zero_or_one" -> numberBetween(0, 1);
            case "one_or_two" -> numberBetween(1, 2);
            case "positive" -> numberBetween(1, Double.MAX_VALUE);
            case "fits_int" -> numberBetween(0, Integer.MAX_VALUE);
            case "fits_xid" ->
                new Condition(cursor -> cursor.symbol != TokenType.STRING.code()
                        || cursor.tokens.value(cursor.position).getBytes(UTF_8).length <= 64);
            case "repeatable" -> lastNode(PartitionChecks::checkRepeatable);
            case "consistent_partitions" -> lastNode(PartitionChecks::checkCounts);
            case "page_count" -> numberBetween(1, 65_535);
            case "same_access_mode" -> new Condition(Condition::repeatsAccessMode);
            case "path_segment" -> tokenValue(word -> word.matches("\\d+E\\d+"));
            case "substring" -> tokenValue(word -> word.equals("SUBSTRING") || word.equals("SUBSTR"));
            case "trim" -> tokenValue("TRIM"::equals);
            case "direction" -> tokenValue(DIRECTIONS::contains);
            case "field_flag" -> tokenValue(FIELD_FLAGS::contains);
            case "datatype" -> tokenValue("DATATYPE"::equals);
            case "crud" -> tokenValue(CRUD::contains);
            default -> throw new IllegalStateException("No condition is named " + name);
        };
    }

    private static Condition lastNode(Consumer<Node> check) {
        return new Condition(cursor -> {
            check.accept(cursor.nodesFrom(cursor.nodeCount - 1)[0]);
            return true;
        });
    }

    private static Condition tokenValue(Predicate<String> test) {
        return new Condition(cursor -> cursor.symbol == Vocabulary.PROBE
                || test.test(cursor.tokens.value(cursor.position).toUpperCase(Locale.ROOT)));
    }

    private static Condition numberBetween(double least, double most) {
        return new Condition(cursor -> {
            boolean hex = cursor.symbol == TokenType.HEX_NUMBER.code();
            if (!hex && cursor.symbol != TokenType.INTEGER.code()) {
                return true;
            }
            double value = Double.parseDouble(cursor.tokens.text(cursor.position) + (hex ? "p0" : ""));
            return value >= least && value <= most;
        });
    }

    /** A transaction cannot be both READ ONLY and READ WRITE. */
    private static boolean repeatsAccessMode(Cursor cursor) {
        for (int at = cursor.position - 1; at > 0; at--) {
            if (cursor.tokens.keyword(at - 1).equals("READ")) {
                return cursor.tokens.keyword(at).equals(cursor.tokens.keyword(cursor.position + 1));
            }
        }
        return true;
    }

    @Override
    boolean match(Cursor cursor) {
        return test.test(cursor);
    }

    @Override
    void computeFirst() {
        matchesNothing = true;
    }
}
