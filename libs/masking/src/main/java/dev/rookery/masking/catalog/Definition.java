package dev.rookery.masking.catalog;

import dev.rookery.masking.value.SystemValues;
import java.util.List;
import java.util.Set;

/**
 * What lineage needs to know of a table or view.
 *
 * @param query of a view; empty if the account may not read it
 * @param home where the view's unqualified names are looked up; empty for where the session looks
 */
public record Definition(String schema, String name, List<Part> columns, Set<Trait> traits, String query, String home) {
    /**
     * A column.
     *
     * @param hidden a star leaves it out
     * @param inputs the names in the expression that fills it
     * @param opaque an expression fills it that the account may not read
     */
    public record Part(String name, boolean hidden, List<String> inputs, boolean opaque) {}

    public enum Trait {
        VIEW,
        /** The view has a list of column names of its own. */
        RENAMES,
        /** Its content comes from where Rookery cannot see. */
        OPAQUE,
        /** Its rows are also another table's, so a rule that is narrowed to any table counts. */
        SHARES_ROWS,
        /** A temporary table that hides any stored one of its name. */
        SHADOWS,
        /** The order of its columns is not known. */
        UNORDERED,
        TRIGGERS
    }

    static Definition table(String schema, String name, List<Part> columns, Set<Trait> traits) {
        return new Definition(schema, name, columns, traits, "", "");
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    public boolean isSystem() {
        return SystemValues.isSystem(schema, name);
    }
}
