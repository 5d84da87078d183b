package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

@Command(description = "Lists the tables and views of a schema, or the collections, keys or indices.")
final class TablesCommand extends ProfileCommand {
    @Parameters(arity = "0..1", paramLabel = "<connection>", description = CONNECTION)
    private @Nullable String connection;

    @Option(names = "--schema", paramLabel = "NAME", description = "Default: the connection's.")
    private @Nullable String schema;

    @Option(
            names = "--database",
            paramLabel = "NAME",
            description = "For PostgreSQL and SQL Server, if the URI names none.")
    private @Nullable String database;

    @Option(names = "--pattern", paramLabel = "GLOB", description = "Only names like this, with * and ?.")
    private @Nullable String pattern;

    @Mixin
    private FormatFlag format;

    @Override
    void run(Home home) {
        format.format();
        ArrayNode found = Json.MAPPER.createArrayNode();
        String note = "";
        try (ToolSession session =
                new ToolSession(home, new ProfileStore(home).allowList().find(connection))) {
            for (String type : List.of("table", "view")) {
                Map<String, @Nullable String> arguments = new HashMap<>();
                arguments.put("object_type", type);
                arguments.put("schema_name", schema);
                arguments.put("database", database);
                arguments.put("pattern", pattern);
                JsonNode listing = session.call("db.list_objects", arguments).tree();
                listing.path("result")
                        .forEach(object -> found.addObject()
                                .put("name", object.path("name").asString())
                                .put("type", type)
                                .put("comment", object.path("comment").asString("")));
                note = listing.path("note").asString(note);
            }
        }
        // A note is about a cut list or an unknown schema, and neither must pass for a whole list.
        if (!found.isEmpty() || note.isEmpty()) {
            format.print(found, List.of("name", "type", "comment"), out());
        }
        Usage.require(note.isEmpty(), note, "See --schema and --pattern.");
    }
}
