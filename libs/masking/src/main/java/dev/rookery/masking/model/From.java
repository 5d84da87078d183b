package dev.rookery.masking.model;

import java.util.List;

/** The sources of a query, side by side: lineage does not depend on how the joins nest. */
public record From(List<Source> sources, List<Expr> conditions, List<String> using, boolean natural) {
    public static final From NOTHING = new From(List.of(), List.of(), List.of(), false);

    /** {@code alias} is empty if there is none. {@code columns} rename the first ones. */
    public sealed interface Source {
        String alias();

        List<String> columns();
    }

    public record Table(List<String> name, String alias, List<String> columns) implements Source {}

    public record Derived(Query query, boolean lateral, String alias, List<String> columns) implements Source {}

    /** A row whose values the statement itself gives, as EXCLUDED is. */
    public record Given(String alias, List<String> columns) implements Source {}

    /** @param complete {@code columns} are all that it has */
    public record TableCall(Expr.Call call, boolean complete, String alias, List<String> columns) implements Source {}
}
