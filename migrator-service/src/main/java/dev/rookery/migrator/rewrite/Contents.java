package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.format.SchemaFile;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.ScriptStep;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The objects that a dump's files define, and where each is. */
public record Contents(Storage files, Manifest manifest, List<Schema> schemas) {
    /** @param stems of the files of each object: a table's for its triggers, and the schema's for its routines and events */
    public record Schema(String name, String stem, Map<SchemaObject, String> stems) {
        public List<SchemaObject> objects(ObjectKind kind) {
            return stems.keySet().stream()
                    .filter(object -> object.kind() == kind)
                    .toList();
        }

        public String script(SchemaObject object) {
            return stems.get(object) + (object.kind() == ObjectKind.TRIGGER ? FileNames.TRIGGERS_SUFFIX : ".sql");
        }
    }

    public static Contents read(Storage files) {
        Set<String> present = files.list();
        Manifest manifest = DumpJson.read(files, FileNames.MANIFEST, Manifest.class);
        List<Schema> schemas = new ArrayList<>();
        for (String name : manifest.schemas()) {
            String stem = stem(files, present, manifest.basenames(), name);
            SchemaFile schema = DumpJson.read(files, stem + ".json", SchemaFile.class);
            Map<SchemaObject, String> stems = new LinkedHashMap<>();
            for (ObjectKind kind : ObjectKind.values()) {
                schema.names(kind)
                        .forEach(object -> stems.put(
                                new SchemaObject(kind, name, object),
                                kind.isTableLike() ? stem(files, present, schema.basenames(), object) : stem));
            }
            for (String table : schema.tables()) {
                String tableStem = stem(files, present, schema.basenames(), table);
                DumpJson.read(files, tableStem + ".json", TableFile.class)
                        .triggers()
                        .forEach(trigger -> stems.put(new SchemaObject(ObjectKind.TRIGGER, name, trigger), tableStem));
            }
            schemas.add(new Schema(name, stem, stems));
        }
        return new Contents(files, manifest, schemas);
    }

    public List<String> schemaNames() {
        return schemas.stream().map(Schema::name).toList();
    }

    public List<SchemaObject> objects() {
        return schemas.stream()
                .flatMap(schema -> schema.stems().keySet().stream())
                .toList();
    }

    public List<ScriptStep> script(String name) {
        return ScriptStep.split(files.read(name));
    }

    /** How many objects there are of each kind. */
    public Map<String, Long> counts() {
        Map<String, Long> counts = new TreeMap<>(Map.of("schemas", (long) schemas.size()));
        Stream.of(
                        ObjectKind.TABLE,
                        ObjectKind.VIEW,
                        ObjectKind.FUNCTION,
                        ObjectKind.PROCEDURE,
                        ObjectKind.TRIGGER,
                        ObjectKind.EVENT)
                .forEach(kind -> counts.put(
                        listName(kind),
                        objects().stream()
                                .filter(object -> object.kind() == kind)
                                .count()));
        return counts;
    }

    /** The same files, of which a load takes only some objects. A trigger needs its table. */
    public Overlay only(Predicate<SchemaObject> wanted) {
        Overlay result = new Overlay(files);
        Map<String, ObjectNode> lists = new HashMap<>();
        for (Schema schema : schemas) {
            schema.stems().forEach((object, stem) -> {
                if (!wanted.test(object)) {
                    lists.computeIfAbsent(
                                    (object.kind() == ObjectKind.TRIGGER ? stem : schema.stem()) + ".json",
                                    name -> DumpJson.read(files, name, ObjectNode.class))
                            .withArrayProperty(listName(object.kind()))
                            .removeIf(item -> item.asString().equals(object.name()));
                }
            });
        }
        lists.forEach((name, json) -> DumpJson.write(result, name, json));
        return result;
    }

    /** The same files, in which each view is only a stand-in with its columns. */
    public Overlay withStandIns() {
        Overlay result = new Overlay(files);
        schemas.forEach(schema -> schema.objects(ObjectKind.VIEW)
                .forEach(view -> result.write(
                        schema.script(view), files.read(schema.stems().get(view) + FileNames.STAND_IN_SUFFIX))));
        return result;
    }

    /** The names of all files but those of data. */
    public List<String> definitionFiles() {
        List<String> names = new ArrayList<>(List.of(FileNames.MANIFEST));
        for (Schema schema : schemas) {
            names.addAll(List.of(schema.stem() + ".json", schema.stem() + ".sql"));
            schema.stems().forEach((object, stem) -> {
                names.add(schema.script(object));
                names.add(stem + (object.kind() == ObjectKind.VIEW ? FileNames.STAND_IN_SUFFIX : ".json"));
            });
        }
        return names.stream().distinct().toList();
    }

    private static String listName(ObjectKind kind) {
        return kind.name().toLowerCase(Locale.ROOT) + "s";
    }

    /** Only the name of a file that is there can be trusted not to lead elsewhere. */
    private static String stem(Storage files, Set<String> present, Map<String, String> stems, String name) {
        String stem = stems.getOrDefault(name, "");
        if (!present.contains(stem + ".sql")) {
            throw DumpJson.damaged(files, FileNames.MANIFEST, "the definition of " + name + " is missing");
        }
        return stem;
    }
}
