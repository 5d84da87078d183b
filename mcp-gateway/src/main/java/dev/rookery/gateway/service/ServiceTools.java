package dev.rookery.gateway.service;

import dev.rookery.access.Home;
import dev.rookery.client.Operation;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.sandbox.SandboxTools;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.db.connection.Connections;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.ToolDefinition;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The tools that services answer. Listing them reads the contract alone; a service is sought by the first call. */
public final class ServiceTools {
    private final Home home;
    private final Connections connections;

    public ServiceTools(Home home, Connections connections) {
        this.home = home;
        this.connections = connections;
    }

    /** A tool for each method of the contract whose record declares one. */
    public List<ToolDefinition<?>> definitions(Class<?> contract) {
        return Operation.of(contract).stream()
                .filter(operation -> operation.requestType().isAnnotationPresent(Tool.class))
                .<ToolDefinition<?>>map(operation -> define(operation, operation.requestType()))
                .toList();
    }

    private <R extends Record> ToolDefinition<R> define(Operation operation, Class<R> requestType) {
        return new ToolDefinition<>(requestType, (request, context) -> call(operation, request, context));
    }

    private JsonNode call(Operation operation, Record request, CallContext context) {
        Call call = Call.start(
                context.cancellation(),
                progress -> context.progress().report(progress.done(), progress.total(), progress.message()));
        Record named = ConnectionNames.resolve(
                request, id -> connections.profileOf(id, context.caller()).name());
        JsonNode result = Json.MAPPER.readTree(new ServiceClient(home).send(operation, named, call));
        if (request instanceof SandboxTools.Restarting restarting) {
            connections.sandboxRestarted(restarting.port());
        }
        return result;
    }
}
