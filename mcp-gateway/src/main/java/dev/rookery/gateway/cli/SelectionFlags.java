package dev.rookery.gateway.cli;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What a dump or a copy takes. */
final class SelectionFlags {
    @Option(
            names = "--schemas",
            split = ",",
            paramLabel = "<name>",
            description = "Takes these schemas. Without it, all schemas and accounts.")
    List<String> schemas = new ArrayList<>();

    @Option(
            names = "--tables",
            split = ",",
            paramLabel = "<name>",
            description = "Takes only these tables, views or sequences of the one schema.")
    List<String> tables = new ArrayList<>();

    String onlySchema() {
        if (schemas.size() != 1) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "--tables needs exactly one schema.", "Name it with --schemas.");
        }
        return schemas.getFirst();
    }
}
