package dev.rookery.gateway.cli;

import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Location;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Dumps a MariaDB or MySQL server, schemas or tables into a folder.")
final class DumpCommand extends TaskCommand {
    @Parameters(index = "0", paramLabel = "<connection>", description = "A connection's name or URI.")
    private String connection = "";

    @Parameters(
            index = "1",
            paramLabel = "<folder>",
            description = "New or empty: under an allowed path, or a prefix in the bucket that an option names.")
    private String folder = "";

    @Mixin
    private SelectionFlags selection;

    @Override
    UtilApi.Started start(UtilApi api, ObjectNode options) {
        ConnectionRef from = connection(connection);
        Location to = Location.of(folder);
        if (!selection.tables.isEmpty()) {
            return api.dumpTables(
                    new UtilTools.DumpTables(from, selection.onlySchema(), selection.tables, to, options));
        }
        return selection.schemas.isEmpty()
                ? api.dumpInstance(new UtilTools.DumpInstance(from, to, options))
                : api.dumpSchemas(new UtilTools.DumpSchemas(from, selection.schemas, to, options));
    }
}
