package dev.rookery.gateway.cli;

import dev.rookery.contracts.tool.Location;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Loads a dump into a server, or carries on with a load that stopped.")
final class LoadCommand extends TaskCommand {
    @Parameters(index = "0", paramLabel = "<connection>", description = "A connection's name or URI.")
    private String connection = "";

    @Parameters(
            index = "1",
            paramLabel = "<folder>",
            description =
                    "A dump of Rookery or MySQL Shell, under an allowed path or in the bucket that an option names.")
    private String folder = "";

    @Override
    UtilApi.Started start(UtilApi api, ObjectNode options) {
        return api.loadDump(new UtilTools.LoadDump(connection(connection), Location.of(folder), options));
    }
}
