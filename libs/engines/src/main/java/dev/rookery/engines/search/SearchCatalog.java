package dev.rookery.engines.search;

import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The indices of a search server. It has no schemas, so any name stands for the whole server. */
final class SearchCatalog implements Catalog {
    private static final int NOT_FOUND = 404;

    private final SearchClient client;

    SearchCatalog(SearchClient client) {
        this.client = client;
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
        if (type != ObjectType.TABLE) {
            return List.of();
        }
        return client.indices()
                .valueStream()
                .filter(index -> isShown(index.get("index").asString(), pattern))
                .map(index -> new ObjectSummary(
                        index.get("index").asString(),
                        index.hasNonNull("docs.count") ? index.get("docs.count").asString() + " documents" : "closed",
                        null))
                .toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        JsonNode mappings;
        try {
            mappings = client.mapping(name);
        } catch (RookeryException e) {
            Failure.ServerError error = e.failure().serverError();
            if (error != null && error.errorCode() == NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
        // An alias or a pattern can stand for several indices, whose mappings then come by name.
        JsonNode mapping = mappings.size() == 1 ? mappings.iterator().next().path("mappings") : mappings;
        return mappings.isEmpty()
                ? Optional.empty()
                : Optional.of(new ObjectDetails.SearchIndex(new ObjectDetails.Basic("", name, type, null), mapping));
    }

    @Override
    public List<TableOutline> outlines(String schema, Glob pattern) {
        return client.mapping(pattern.text().startsWith(".") ? ".*" : "*")
                .propertyStream()
                .filter(index -> isShown(index.getKey(), pattern))
                .map(index -> new TableOutline(
                        index.getKey(),
                        ObjectType.TABLE,
                        "",
                        fields("", index.getValue().path("mappings")).toList()))
                .toList();
    }

    private static boolean isShown(String index, Glob pattern) {
        return !index.startsWith(".") || pattern.text().startsWith(".");
    }

    private static Stream<TableOutline.Field> fields(String prefix, JsonNode parent) {
        return Stream.of("properties", "fields")
                .flatMap(key -> parent.path(key).propertyStream())
                .flatMap(field -> {
                    String name = prefix + field.getKey();
                    return Stream.concat(
                            field
                                    .getValue()
                                    .optional("type")
                                    .map(type -> TableOutline.Field.plain(name, type.asString()))
                                    .stream(),
                            fields(name + ".", field.getValue()));
                });
    }
}
