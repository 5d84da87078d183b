package dev.rookery.masking.model;

import java.util.List;

/** Whatever gives rows, in any dialect. */
public sealed interface Query {
    /** {@code alias} is empty if there is none. */
    record Item(Expr value, String alias) {}

    /**
     * @param where also the expressions that give no output, such as assignments and named windows
     * @param distinctOn keys that group, but that are looked up as sort keys are
     */
    record Select(
            List<Item> items,
            From from,
            List<Expr> where,
            List<Expr> groups,
            List<Expr> having,
            boolean distinct,
            List<Expr> distinctOn)
            implements Query {

        public static Select of(List<Item> items, From from, List<Expr> where) {
            return new Select(items, from, where, List.of(), List.of(), false, List.of());
        }
    }

    /** @param comparesRows anything but UNION ALL */
    record SetOperation(List<Query> terms, boolean comparesRows) implements Query {}

    record Values(List<List<Expr>> rows) implements Query {}

    record Sorted(Query body, List<Expr> order, List<Expr> limits) implements Query {}

    record CommonTable(String name, List<String> columns, Query query) {}

    record With(List<CommonTable> tables, boolean recursive, Query body) implements Query {}

    /** INSERT, UPDATE, DELETE and the like. {@code effect} holds the conditions, the stored values and RETURNING. */
    record Change(List<From.Table> written, Query effect) implements Query {}
}
