package dev.rookery.engines.catalog;

import dev.rookery.engines.TextRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Puts outlines together from catalogue rows, which every SQL engine labels as {@link RelationalCatalog} says. */
public final class Outlines {
    private Outlines() {}

    /** {@code keyParts} are those of this schema's tables. */
    public static List<TableOutline> tables(
            String schema, List<TextRow> relations, List<TextRow> columns, List<TextRow> keyParts) {
        Map<List<String>, List<TextRow>> columnsOf = TextRow.groups(columns, "rel");
        Map<List<String>, List<TextRow>> keysOf = TextRow.groups(keyParts, "rel", "col");
        List<TableOutline> outlines = new ArrayList<>();
        for (TextRow relation : relations) {
            String name = relation.text("rel");
            List<TableOutline.Field> fields = new ArrayList<>();
            for (TextRow column : columnsOf.getOrDefault(List.of(name), List.of())) {
                List<TextRow> keys = keysOf.getOrDefault(List.of(name, column.text("col")), List.of());
                fields.add(new TableOutline.Field(
                        column.text("col"),
                        column.text("datatype"),
                        column.flag("is_primary"),
                        column.flag("not_null"),
                        keys.stream().map(key -> target(schema, key)).distinct().toList(),
                        column.text("remark")));
            }
            outlines.add(new TableOutline(
                    name,
                    relation.flag("is_view") ? ObjectType.VIEW : ObjectType.TABLE,
                    relation.text("remark"),
                    fields));
        }
        return outlines;
    }

    public static List<IndexOutline> indexes(List<TextRow> indexParts) {
        return TextRow.groups(indexParts, "rel", "idx").values().stream()
                .map(parts -> {
                    TextRow first = parts.getFirst();
                    return new IndexOutline(
                            first.text("rel"),
                            new ObjectDetails.Index(
                                    first.text("idx"),
                                    first.flag("is_unique"),
                                    first.text("method"),
                                    TextRow.optionals(parts, "col")));
                })
                .toList();
    }

    private static String target(String schema, TextRow key) {
        return (key.text("ref_schema").equals(schema) ? "" : key.text("ref_schema") + ".") + key.text("ref_rel") + "."
                + key.text("ref_col");
    }
}
