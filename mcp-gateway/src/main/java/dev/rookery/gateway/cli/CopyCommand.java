package dev.rookery.gateway.cli;

import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Copies a server, schemas or tables to another server, without files.")
final class CopyCommand extends TaskCommand {
    @Parameters(index = "0", paramLabel = "<source>", description = "A connection's name or URI.")
    private String source = "";

    @Parameters(index = "1", paramLabel = "<target>", description = "The same, on another server.")
    private String target = "";

    @Mixin
    private SelectionFlags selection;

    @Override
    UtilApi.Started start(UtilApi api, ObjectNode options) {
        ConnectionRef from = connection(source);
        ConnectionRef to = connection(target);
        if (!selection.tables.isEmpty()) {
            return api.copyTables(
                    new UtilTools.CopyTables(from, selection.onlySchema(), selection.tables, to, options));
        }
        return selection.schemas.isEmpty()
                ? api.copyInstance(new UtilTools.CopyInstance(from, to, options))
                : api.copySchemas(new UtilTools.CopySchemas(from, selection.schemas, to, options));
    }
}
