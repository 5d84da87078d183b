package dev.rookery.tools;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.tool.Tool;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A declared tool and the code that answers it. */
public final class ToolDefinition<C extends Record> {
    private final Tool declaration;
    private final RecordShape<C> shape;
    private final Handler<C> handler;
    private final String group;
    private final BooleanSupplier listed;

    /** Returns a value for Jackson to write, or throws a {@code RookeryException}. It runs on a thread that may block. */
    public interface Handler<C> {
        @Nullable
        Object handle(C call, CallContext context);
    }

    public ToolDefinition(Class<C> call, Handler<C> handler) {
        this(
                declarationOf(call),
                new RecordShape<>(call),
                handler,
                declarationOf(call).name().split("\\.", 2)[0],
                () -> true);
    }

    private ToolDefinition(
            Tool declaration, RecordShape<C> shape, Handler<C> handler, String group, BooleanSupplier listed) {
        this.declaration = declaration;
        this.shape = shape;
        this.handler = handler;
        this.group = group;
        this.listed = listed;
    }

    private static Tool declarationOf(Class<?> call) {
        return requireNonNull(call.getAnnotation(Tool.class), () -> call + " needs @Tool");
    }

    /** In another group than its name's first part. */
    public ToolDefinition<C> inGroup(String other) {
        return new ToolDefinition<>(declaration, shape, handler, other, listed);
    }

    /** It can be called at any time, but takes room in the model's context only while it is of use. */
    public ToolDefinition<C> listedWhile(BooleanSupplier condition) {
        return new ToolDefinition<>(declaration, shape, handler, group, condition);
    }

    /** With some arguments taken from the caller. They get the value in {@code fixed}, or else their default. */
    public ToolDefinition<C> without(Set<String> names, Map<String, ?> fixed) {
        return new ToolDefinition<>(declaration, shape.without(names, fixed), handler, group, listed);
    }

    /** With a dot, as in {@code db.connect}. */
    public String name() {
        return declaration.name();
    }

    public String group() {
        return group;
    }

    public Tool declaration() {
        return declaration;
    }

    boolean isListed() {
        return listed.getAsBoolean();
    }

    ObjectNode inputSchema() {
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
