package dev.rookery.engines.mongo;

import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.IndexOutline;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.bson.BsonBoolean;
import org.bson.BsonDocument;
import org.bson.BsonString;
import org.bson.BsonValue;

/** MongoDB's databases and collections. It keeps no list of fields, so a sample of documents stands in for one. */
final class MongoCatalog implements Catalog {
    private static final int SAMPLE_SIZE = 100;
    // Documents that use ids as keys would otherwise have no end of fields.
    private static final int MOST_FIELDS = 500;
    private static final Set<String> SYSTEM = Set.of("admin", "config", "local");

    private final MongoSession session;
    private final String database;

    MongoCatalog(MongoSession session, String database) {
        this.session = session;
        this.database = database;
    }

    @Override
    public List<SchemaInfo> schemas() {
        return session.databaseNames().stream()
                .map(name ->
                        new SchemaInfo(name, SYSTEM.contains(name) ? SchemaInfo.Kind.SYSTEM : SchemaInfo.Kind.USER, ""))
                .toList();
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.of(database).filter(name -> !name.isEmpty());
    }

    @Override
    public List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern) {
        return collections(schema, pattern)
                .filter(entry -> typeOf(entry) == type)
                .map(entry -> new ObjectSummary(nameOf(entry), null, null))
                .toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        return session.collections(schema, new BsonDocument("name", new BsonString(name))).stream()
                .filter(entry -> typeOf(entry) == type)
                .findFirst()
                .map(entry -> {
                    Sample sample = sample(schema, name);
                    BsonValue validator =
                            entry.getDocument("options", new BsonDocument()).get("validator");
                    return new ObjectDetails.DocumentCollection(
                            new ObjectDetails.Basic(schema, name, type, null),
                            sample.documents,
                            sample.fields(),
                            validator == null ? null : ExtendedJson.of(validator),
                            type == ObjectType.VIEW
                                    ? List.of()
                                    : session.indexes(schema, name).stream()
                                            .map(ExtendedJson::of)
                                            .toList());
                });
    }

    @Override
    public List<TableOutline> outlines(String schema, Glob pattern) {
        return collections(schema, pattern)
                .map(entry -> new TableOutline(
                        nameOf(entry),
                        typeOf(entry),
                        "",
                        sample(schema, nameOf(entry)).fields().stream()
                                .map(field -> TableOutline.Field.plain(
                                        field.name(),
                                        String.join("|", field.types()) + (field.percentPresent() < 100 ? "?" : "")))
                                .toList()))
                .toList();
    }

    @Override
    public List<IndexOutline> indexes(String schema) {
        return objects(schema, ObjectType.TABLE, Glob.ALL).stream()
                .flatMap(collection -> session.indexes(schema, collection.name()).stream()
                        .map(index -> new IndexOutline(
                                collection.name(),
                                new ObjectDetails.Index(
                                        nameOf(index),
                                        index.getBoolean("unique", BsonBoolean.FALSE)
                                                        .getValue()
                                                || nameOf(index).equals("_id_"),
                                        "",
                                        new ArrayList<>(index.getDocument("key").keySet())))))
                .toList();
    }

    private Stream<BsonDocument> collections(String schema, Glob pattern) {
        return session.collections(schema, new BsonDocument()).stream()
                .filter(entry -> !nameOf(entry).startsWith("system.") && pattern.matches(nameOf(entry)));
    }

    private Sample sample(String schema, String collection) {
        Sample sample = new Sample();
        session.forEachSampled(schema, collection, SAMPLE_SIZE, sample::add);
        return sample;
    }

    private static String nameOf(BsonDocument entry) {
        return entry.getString("name").getValue();
    }

    private static ObjectType typeOf(BsonDocument entry) {
        return entry.getString("type").getValue().equals("view") ? ObjectType.VIEW : ObjectType.TABLE;
    }

    /** The fields by the dotted path that a filter uses, which also leads through arrays. */
    private static final class Sample {
        private final Map<String, Set<String>> types = new TreeMap<>();
        private final Map<String, Integer> present = new HashMap<>();
        private int documents;

        void add(BsonDocument document) {
            documents++;
            Set<String> paths = new HashSet<>();
            visit("", document, paths);
            paths.forEach(path -> present.merge(path, 1, Integer::sum));
        }

        List<ObjectDetails.SampledField> fields() {
            return types.entrySet().stream()
                    .map(field -> new ObjectDetails.SampledField(
                            field.getKey(),
                            List.copyOf(field.getValue()),
                            100 * present.getOrDefault(field.getKey(), 0) / documents))
                    .toList();
        }

        private void visit(String prefix, BsonValue value, Set<String> paths) {
            if (value.isArray()) {
                value.asArray().forEach(item -> visit(prefix, item, paths));
            } else if (value.isDocument()) {
                value.asDocument().forEach((name, child) -> {
                    if (types.size() < MOST_FIELDS || types.containsKey(prefix + name)) {
                        types.computeIfAbsent(prefix + name, path -> new TreeSet<>())
                                .add(typeName(child));
                        paths.add(prefix + name);
                        visit(prefix + name + ".", child, paths);
                    }
                });
            }
        }

        /** As the $type operator names it. */
        private static String typeName(BsonValue value) {
            return switch (value.getBsonType()) {
                case INT32 -> "int";
                case INT64 -> "long";
                case DECIMAL128 -> "decimal";
                case BOOLEAN -> "bool";
                case DOCUMENT -> "object";
                case OBJECT_ID -> "objectId";
                case DATE_TIME -> "date";
                case BINARY -> "binData";
                case REGULAR_EXPRESSION -> "regex";
                default -> value.getBsonType().name().toLowerCase(Locale.ROOT);
            };
        }
    }
}
