package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code INSERT … AS new ON DUPLICATE KEY UPDATE c = new.c} becomes {@code … c = VALUES(c)}. */
final class RowAlias implements Rule.AtToken {
    @Override
    public Tokens at(Tokens sql, int index, Site site) {
        if (!sql.is(index, "AS") || !sql.isName(index + 1)) {
            return sql;
        }
        boolean renames = sql.type(index + 2) == TokenType.OPEN;
        int on = renames ? sql.after(index + 2) : index + 2;
        int insert = sql.is(on, "ON", "DUPLICATE", "KEY", "UPDATE")
                ? Expressions.before(sql, index, "INSERT", "SELECT")
                : -1;
        if (!sql.is(insert, "INSERT")) {
            return sql;
        }
        List<Tokens> aliases = renames ? sql.group(index + 2) : List.of();
        List<Tokens> columns = renames ? insertedColumns(sql, insert) : List.of();
        int semicolon = sql.find(on, TokenType.SEMICOLON);
        int end = semicolon < 0 ? sql.size() : semicolon;
        // Where a name could be a subquery's own column, the statement stays as it is, and does not parse.
        if (columns.size() != aliases.size()
                || (renames && IntStream.range(on, end).anyMatch(at -> sql.is(at, "SELECT")))) {
            return sql;
        }
        // In a trigger, MySQL takes new.c for the trigger's row, whatever the INSERT calls its own.
        boolean hidden =
                site.is(ObjectKind.TRIGGER) && Stream.of("NEW", "OLD").anyMatch(sql.name(index + 1)::equalsIgnoreCase);
        Tokens result = sql;
        for (int at = end - 1; at >= on + 4; at--) {
            String name = sql.name(at);
            boolean ofRow = !hidden
                    && sql.type(at - 1) == TokenType.DOT
                    && sql.name(at - 2).equalsIgnoreCase(sql.name(index + 1));
            if (ofRow && isInSubquery(sql, at, on)) {
                return sql;
            }
            int position = IntStream.range(0, aliases.size())
                    .filter(i -> aliases.get(i).name(0).equalsIgnoreCase(name))
                    .findFirst()
                    .orElse(-1);
            if (sql.isName(at) && (ofRow || (position >= 0 && standsAlone(sql, at, on + 4)))) {
                result = result.rewrite(
                        ofRow ? at - 2 : at,
                        at + 1,
                        " VALUES(%s)",
                        position >= 0 ? columns.get(position) : sql.part(at, at + 1));
            }
        }
        site.signOff(Feature.MYSQL_ONLY_OPERATOR, "An INSERT gives its new row an alias.", "VALUES(column)");
        return result.replace(index, on, "");
    }

    /** There, VALUES(c) would look for c in the subquery's own table. */
    private static boolean isInSubquery(Tokens sql, int at, int clause) {
        for (int open = Expressions.opening(sql, at); open > clause; open = Expressions.opening(sql, open)) {
            if (sql.is(open + 1, "SELECT") || sql.is(open + 1, "WITH")) {
                return true;
            }
        }
        return false;
    }

    private static List<Tokens> insertedColumns(Tokens sql, int insert) {
        int open = sql.find(insert, TokenType.OPEN);
        int after = sql.after(open);
        return sql.is(after, "VALUES") || sql.is(after, "VALUE") ? sql.group(open) : List.of();
    }

    /** Neither part of a longer name, nor a function, nor the column that is assigned to. */
    private static boolean standsAlone(Tokens sql, int at, int firstAssignment) {
        boolean assigned =
                at == firstAssignment || (sql.type(at - 1) == TokenType.COMMA && Expressions.opening(sql, at) < 0);
        return !assigned
                && sql.type(at - 1) != TokenType.DOT
                && sql.type(at + 1) != TokenType.DOT
                && sql.type(at + 1) != TokenType.OPEN;
    }
}
