package dev.rookery.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.Json;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.TableOutline;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tables in few tokens: {@code orders(id int PK, buyer int NOT NULL -> users.id, note text "comment")}. */
final class SchemaText {
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_$.@-]+");

    private SchemaText() {}

    static String of(List<TableOutline> tables, int mostBytes) {
        StringBuilder text = new StringBuilder();
        long bytes = 0;
        for (TableOutline table : tables.stream()
                .sorted(Comparator.comparing(TableOutline::name, BrowseTools.BY_NAME))
                .toList()) {
            String line = line(table);
            bytes += line.getBytes(UTF_8).length;
            if (bytes > mostBytes) {
                return text + "\ntruncated: true. Cut at the cap of " + mostBytes
                        + " bytes. Narrow the list with pattern.";
            }
            text.append(line);
        }
        return text.isEmpty() ? "No table matches." : text.toString();
    }

    private static String line(TableOutline table) {
        StringJoiner columns = new StringJoiner(
                ", ", (table.type() == ObjectType.VIEW ? "view " : "") + name(table.name()) + "(", ")");
        for (TableOutline.Field column : table.columns()) {
            columns.add(name(column.name())
                    + (column.datatype().isEmpty()
                            ? ""
                            : " " + column.datatype().replace('\n', ' '))
                    + (column.primary() ? " PK" : column.notNull() ? " NOT NULL" : "")
                    + column.references().stream()
                            .map(target -> " -> " + name(target))
                            .collect(Collectors.joining())
                    + comment(column.comment()));
        }
        return columns + comment(table.comment()) + "\n";
    }

    private static String name(String name) {
        return PLAIN_NAME.matcher(name).matches()
                ? name
                : "`" + name.replace("`", "``").replace("\n", "\\n").replace("\r", "\\r") + "`";
    }

    private static String comment(String comment) {
        return comment.isEmpty() ? "" : " " + Json.MAPPER.writeValueAsString(comment);
    }
}
