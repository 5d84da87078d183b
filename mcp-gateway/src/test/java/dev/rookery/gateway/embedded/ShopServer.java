package dev.rookery.gateway.embedded;

import dev.rookery.db.embedded.EmbeddedTools;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema;
import org.sqlite.SQLiteDataSource;

/** An application's own MCP server, which lets every client read its database and none write. */
public final class ShopServer {
    private ShopServer() {}

    public static void main(String[] arguments) {
        EmbeddedTools<String> tools = new EmbeddedTools<>((client, access) -> access == EmbeddedTools.Access.READ);
        SQLiteDataSource database = new SQLiteDataSource();
        database.setUrl("jdbc:sqlite:" + arguments[0]);
        tools.use(database);

        McpJsonMapper json = McpJsonDefaults.getMapper();
        var server = McpServer.sync(new StdioServerTransportProvider(json)).serverInfo("shop", "1");
        for (EmbeddedTools.ToolInfo tool : tools.tools()) {
            McpSchema.Tool listed = McpSchema.Tool.builder(tool.name(), json, tool.inputSchema())
                    .description(tool.description())
                    .build();
            server.toolCall(listed, (exchange, request) -> {
                EmbeddedTools.Reply reply = tools.call(
                        request.name(),
                        request.arguments(),
                        exchange.getClientInfo().name());
                return McpSchema.CallToolResult.builder()
                        .addTextContent(reply.text())
                        .isError(reply.isError())
                        .build();
            });
        }
        server.build();
    }
}
