package dev.rookery.gateway.cli;

import dev.rookery.contracts.tool.Location;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "Loads files into a MariaDB or MySQL table, or carries on with an import that stopped.")
final class ImportCommand extends TaskCommand {
    @Parameters(index = "0", paramLabel = "<connection>", description = "A connection's name or URI.")
    private String connection = "";

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "<file>",
            description = "Under an allowed path; * and ? match in names.")
    private List<String> files = new ArrayList<>();

    @Option(names = "--schema", paramLabel = "NAME", description = "Default: the connection's.")
    private @Nullable String schema;

    @Option(names = "--table", paramLabel = "NAME", description = "Default: the file's name less its suffixes.")
    private @Nullable String table;

    @Override
    UtilApi.Started start(UtilApi api, ObjectNode options) {
        if (schema != null) {
            options.put("schema", schema);
        }
        if (table != null) {
            options.put("table", table);
        }
        return api.importTable(new UtilTools.ImportTable(
                connection(connection), files.stream().map(Location::of).toList(), options));
    }
}
