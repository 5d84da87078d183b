package dev.rookery.db;

import static dev.rookery.contracts.tool.Effect.ADDITIVE;
import static dev.rookery.contracts.tool.Effect.IDEMPOTENT;
import static dev.rookery.contracts.tool.Effect.READ_ONLY;

import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.db.connection.Connections;
import dev.rookery.tools.ToolDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tools that open and close the gateway's connections. */
final class ConnectionTools {
    @Tool(
            name = "db.list_connections",
            effect = READ_ONLY,
            doc = "Lists the connections that the user has configured. Only these can be opened.")
    record ListConnections() {}

    @Tool(name = "db.connect", effect = ADDITIVE, doc = "Opens a configured connection and returns its connection_id.")
    record Connect(
            @Doc("A name or URI from db.list_connections. Optional when there is only one.") @Nullable
            String uri) {}

    @Tool(name = "db.close", effect = IDEMPOTENT, doc = "Closes a connection. An open transaction is rolled back.")
    record Close(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId) {}

    private ConnectionTools() {}

    static List<ToolDefinition<?>> definitions(Connections connections) {
        return List.of(
                new ToolDefinition<>(
                        ListConnections.class,
                        (call, context) -> connections.profiles().stream()
                                .map(ConnectionListing::of)
                                .toList()),
                new ToolDefinition<>(Connect.class, (call, context) -> connections.connect(call.uri(), context)),
                new ToolDefinition<>(Close.class, (call, context) -> {
                    connections.close(call.connectionId(), context);
                    return null;
                }));
    }
}
