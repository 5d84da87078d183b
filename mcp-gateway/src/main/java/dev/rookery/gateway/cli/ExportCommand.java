package dev.rookery.gateway.cli;

import dev.rookery.contracts.tool.Location;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Writes the rows of a MariaDB or MySQL table to a file.")
final class ExportCommand extends TaskCommand {
    @Parameters(index = "0", paramLabel = "<connection>", description = "A connection's name or URI.")
    private String connection = "";

    @Parameters(index = "1", paramLabel = "<table>", description = "A table or view: t or schema.t.")
    private String table = "";

    @Parameters(
            index = "2",
            paramLabel = "<file>",
            description = "New, under an allowed path. A .csv file gets a header.")
    private String file = "";

    @Override
    UtilApi.Started start(UtilApi api, ObjectNode options) {
        return api.exportTable(new UtilTools.ExportTable(connection(connection), table, Location.of(file), options));
    }
}
