package dev.rookery.engines.redash;

import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The one list that Redash keeps of a data source's tables. It does not tell views from tables, and a name carries its
 * schema where a query needs that. So without a schema every name is listed, and with one those that start with it.
 */
final class RedashCatalog implements Catalog {
    private final RedashApi api;
    private final DataSource source;
    private @Nullable List<TableOutline> fetched;

    RedashCatalog(RedashApi api, DataSource source) {
        this.api = api;
        this.source = source;
    }

    @Override
    public List<SchemaInfo> schemas() {
        return List.of();
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.of("");
    }

    @Override
    public List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern) {
        return type != ObjectType.TABLE
                ? List.of()
                : outlines(schema, pattern).stream()
                        .map(table -> new ObjectSummary(table.name(), table.comment(), null))
                        .toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        return outlines(schema, Glob.ALL).stream()
                .filter(table -> type == ObjectType.TABLE && table.name().equals(name))
                .findFirst()
                .map(table -> new ObjectDetails.Listed(
                        new ObjectDetails.Basic(schema, name, type, table.comment()),
                        table.columns().stream()
                                .map(column -> new ObjectDetails.ListedColumn(column.name(), column.datatype()))
                                .toList()));
    }

    @Override
    public List<TableOutline> outlines(String schema, Glob pattern) {
        String prefix = schema.isEmpty() ? "" : schema + ".";
        boolean unprefixed = schema.equals("public") && source.type().equals("pg");
        return tables().stream()
                .filter(table -> table.name().startsWith(prefix)
                        || (unprefixed && !table.name().contains(".")))
                .map(table -> new TableOutline(
                        table.name().substring(table.name().startsWith(prefix) ? prefix.length() : 0),
                        table.type(),
                        table.comment(),
                        table.columns()))
                .toList();
    }

    private List<TableOutline> tables() {
        if (fetched == null) {
            JsonNode reply = api.get("/data_sources/" + source.id() + "/schema");
            if (reply.hasNonNull("error")) {
                throw RedashApi.refusal(reply.get("error"), 0);
            }
            JsonNode list = reply.has("job") ? api.await(reply.get("job")).path("result") : reply.path("schema");
            if (!list.isArray()) {
                throw RedashApi.notRedash();
            }
            fetched = list.valueStream()
                    .map(table -> new TableOutline(
                            table.path("name").asString(""),
                            ObjectType.TABLE,
                            table.path("description").asString(""),
                            table.path("columns")
                                    .valueStream()
                                    .map(RedashCatalog::column)
                                    .toList()))
                    .toList();
        }
        return fetched;
    }

    /** Older servers give only the name. */
    private static TableOutline.Field column(JsonNode column) {
        return TableOutline.Field.plain(
                (column.isObject() ? column.path("name") : column).asString(""),
                column.path("type").asString(""));
    }
}
