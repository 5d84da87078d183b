package dev.rookery.engines.catalog;

import java.util.List;

/** A table or view in brief. */
public record TableOutline(String name, ObjectType type, String comment, List<Field> columns) {
    /** Each of {@code references} is {@code table.column}, with the schema before it if that is another. */
    public record Field(
            String name, String datatype, boolean primary, boolean notNull, List<String> references, String comment) {
        public static Field plain(String name, String datatype) {
            return new Field(name, datatype, false, false, List.of(), "");
        }
    }
}
