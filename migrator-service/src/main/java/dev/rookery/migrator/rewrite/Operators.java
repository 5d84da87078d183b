package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.Tokens;

/** Operators and clauses that MariaDB spells another way. */
final class Operators {
    private Operators() {}

    static Tokens jsonArrow(Tokens sql, int index, Site site) {
        boolean unquotes = sql.type(index) == TokenType.LONG_ARROW;
        if (!unquotes && sql.type(index) != TokenType.ARROW) {
            return sql;
        }
        int start = Expressions.nameStart(sql, index - 1);
        int end = index + (sql.type(index + 1) == TokenType.WORD ? 3 : 2);
        site.info(
                Feature.JSON_ARROW_OPERATOR,
                "It uses " + sql.name(index) + ".",
                unquotes ? "JSON_UNQUOTE(JSON_EXTRACT(c, p))" : "JSON_EXTRACT(c, p)");
        return sql.rewrite(
                start,
                end,
                unquotes ? " JSON_UNQUOTE(JSON_EXTRACT(%s, %s))" : " JSON_EXTRACT(%s, %s)",
                sql.part(start, index),
                sql.part(index + 1, end));
    }

    static Tokens memberOf(Tokens sql, int index, Site site) {
        if (!sql.is(index, "MEMBER", "OF") || sql.type(index + 2) != TokenType.OPEN) {
            return sql;
        }
        int start = Expressions.arithmeticStart(sql, index - 1);
        int end = sql.after(index + 2);
        site.signOff(
                Feature.MYSQL_ONLY_OPERATOR,
                "It uses MEMBER OF. The rewrite can answer otherwise for NULL, for nested arrays and for a document that is no array.",
                "JSON_CONTAINS(a, JSON_ARRAY(v))");
        return sql.rewrite(
                start, end, " JSON_CONTAINS(%s, JSON_ARRAY(%s))", sql.part(index + 3, end - 1), sql.part(start, index));
    }

    static Tokens castAsJson(Tokens sql, int index, Site site) {
        if (!sql.is(index, "CAST") || sql.type(index + 1) != TokenType.OPEN) {
            return sql;
        }
        int end = sql.after(index + 1);
        if (!sql.is(end - 3, "AS", "JSON")) {
            return sql;
        }
        site.signOff(
                Feature.MYSQL_ONLY_OPERATOR,
                "It casts to JSON. Text that is not JSON now gives NULL and no error.",
                "JSON_EXTRACT(x, '$')");
        return sql.rewrite(index, end, "JSON_EXTRACT(%s, '$')", sql.part(index + 2, end - 3));
    }

    static Tokens forShare(Tokens sql, int index, Site site) {
        if (!sql.is(index, "FOR", "SHARE") || sql.is(index - 1, "HANDLER")) {
            return sql;
        }
        site.signOff(Feature.MYSQL_ONLY_OPERATOR, "It uses FOR SHARE.", "LOCK IN SHARE MODE");
        return sql.replace(index, index + 2, "LOCK IN SHARE MODE");
    }

    /** MySQL shows a plain JSON_VALUE with its default type, which no author wrote. */
    static Tokens defaultReturning(Tokens sql, int index, Site site) {
        boolean shown = !site.isProgram()
                && sql.is(index, "RETURNING", "CHAR")
                && sql.name(index + 3).equals("512")
                && sql.type(index + 5) == TokenType.CLOSE;
        if (!shown) {
            return sql;
        }
        site.info(
                Feature.MYSQL_ONLY_OPERATOR,
                "JSON_VALUE is shown with its default type.",
                "RETURNING CHAR(512) is dropped");
        return sql.replace(index, index + 5, "");
    }

    static Tokens geometryCollection(Tokens sql, int index, Site site) {
        boolean isType = sql.is(index, "GEOMCOLLECTION")
                && (site.is(ObjectKind.TABLE)
                        || sql.type(index + 1) == TokenType.OPEN
                        || (sql.isName(index - 1) && Expressions.before(sql, index, "SELECT", "SET") < 0));
        if (!isType) {
            return sql;
        }
        site.info(Feature.SRID_COLUMNS, "It uses the name GEOMCOLLECTION.", "GEOMETRYCOLLECTION");
        return sql.replace(index, index + 1, "GEOMETRYCOLLECTION");
    }

    static Tokens dynamicSql(Tokens sql, int index, Site site) {
        if (sql.is(index, "PREPARE") && sql.is(index + 2, "FROM")) {
            site.signOff(
                    Feature.DYNAMIC_SQL,
                    "It prepares statements from text, which is neither checked nor rewritten.",
                    null);
        }
        return sql;
    }
}
