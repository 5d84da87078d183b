package dev.rookery.tools;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.tool.Tool;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A declared tool and the code that answers it. */
public final class ToolDefinition<C extends Record> {
    private final Tool declaration;
    private final RecordShape<C> shape;
    private final Handler<C> handler;

    /** Returns a value for Jackson to write, or throws a {@code RookeryException}. It runs on a thread that may block. */
    public interface Handler<C> {
        @Nullable
        Object handle(C call, CallContext context);
    }

    public ToolDefinition(Class<C> call, Handler<C> handler) {
        declaration = requireNonNull(call.getAnnotation(Tool.class), () -> call + " needs @Tool");
        shape = new RecordShape<>(call);
        this.handler = handler;
    }

    /** With a dot, as in {@code db.connect}. */
    public String name() {
        return declaration.name();
    }

    public String group() {
        return name().substring(0, name().indexOf('.'));
    }

    public Tool declaration() {
        return declaration;
    }

    public ObjectNode inputSchema() {
        return shape.schema();
    }

    List<Argument> arguments() {
        return shape.arguments();
    }

    @Nullable
    Object call(Map<?, ?> arguments, CallContext context) {
        return handler.handle(shape.bind(arguments), context);
    }
}
