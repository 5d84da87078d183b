package dev.rookery.transfer.dump;

import dev.rookery.contracts.Json;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.OptionReader;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/**
 * One schema's definitions as a dump would take them, for a caller that wants no files.
 *
 * @param objects triggers come in firing order
 * @param hidden of the options triggers, events and routines, those that the account cannot see and that are left out
 */
public record Blueprint(String collation, Map<SchemaObject, Definition> objects, List<String> hidden) {
    public static Blueprint read(Crew crew, String schema, Consumer<String> warnings) {
        Selection selection = new Selection.Schemas(List.of(schema));
        List<String> hidden = hiddenIn(crew.lead(), List.of(schema));
        warnOfHiddenTables(crew.lead(), schema, warnings);
        ObjectNode given = Json.MAPPER.createObjectNode();
        hidden.forEach(option -> given.put(option, false));
        DumpOptions options = DumpOptions.read(new OptionReader(given), selection);
        Inventory inventory = Inventory.read(
                crew.lead(), selection, options, options.filters().sieve());
        Definitions definitions = Definitions.read(crew, inventory, warnings);
        Map<SchemaObject, Definition> objects = new LinkedHashMap<>();
        inventory.objects().forEach(object -> objects.put(object, definitions.of(object)));
        return new Blueprint(definitions.of(schema).collation(), objects, hidden);
    }

    /** The options of a dump that must be off for this account, in any of these schemas. */
    public static List<String> hiddenIn(Session session, List<String> schemas) {
        Visibility visibility = new Visibility(session);
        return schemas.stream().flatMap(visibility::hiddenIn).distinct().toList();
    }

    public static void warnOfHiddenTables(Session session, String schema, Consumer<String> warnings) {
        new Visibility(session).warnOfHiddenTables(schema, warnings);
    }

    /** Those that a dump of the instance takes. */
    public static List<String> userSchemas(Session session) {
        return new Catalog(session)
                .schemas().stream()
                        .filter(name -> !Inventory.SYSTEM_SCHEMAS.contains(name))
                        .toList();
    }
}
