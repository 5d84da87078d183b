package dev.rookery.db.embedded;

import dev.rookery.access.Settings;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.db.DbTools;
import dev.rookery.db.connection.Watchdog;
import dev.rookery.sql.script.IncludeResolver;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.Caller;
import dev.rookery.tools.ToolDefinition;
import dev.rookery.tools.ToolRegistry;
import dev.rookery.tools.ToolResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The db.* tools for an application's own MCP server, on its own {@link DataSource}. Each call borrows a connection and
 * gives it back as it was. Thread-safe.
 *
 * @param <C> how the application identifies a caller
 */
public final class EmbeddedTools<C> implements AutoCloseable {
    private static final Map<String, String> NOT_OFFERED = Map.of("connection_id", "embedded");
    private static final Caller CALLER = Caller.inProcess("embedded");

    /** What a caller may do. One who may read but not write gets the tools of a read-only connection. */
    public enum Access {
        READ,
        WRITE
    }

    /** Asked on every call, on the calling thread. */
    public interface Authorizer<C> {
        boolean allows(C caller, Access access);
    }

    /** {@code inputSchema} is a JSON Schema, as text. */
    public record ToolInfo(String name, String description, String inputSchema, Effect effect) {}

    /** {@code text} is what the model reads. */
    public record Reply(String text, boolean isError) {}

    private final Authorizer<C> authorizer;
    private final AtomicReference<@Nullable DataSource> source = new AtomicReference<>();
    private final Watchdog watchdog = new Watchdog();
    private final ToolRegistry reading = registry(true);
    private final ToolRegistry writing = registry(false);

    public EmbeddedTools(Authorizer<C> authorizer) {
        this.authorizer = authorizer;
    }

    /** Serves later calls from this source. Calls that are running finish on the earlier one. */
    public void use(DataSource dataSource) {
        source.set(dataSource);
    }

    /** The tools stay listed, and answer that no database is configured. */
    public void remove() {
        source.set(null);
    }

    public List<ToolInfo> tools() {
        return reading.tools().stream()
                .map(tool -> new ToolInfo(
                        reading.spell(tool.name()),
                        reading.spell(tool.declaration().doc()),
                        reading.inputSchema(tool).toString(),
                        tool.declaration().effect()))
                .toList();
    }

    /** Blocks until the call has ended. A failure is a reply. */
    public Reply call(String name, Map<String, ?> arguments, C caller) {
        return call(name, arguments, caller, new Cancellation());
    }

    public Reply call(String name, Map<String, ?> arguments, C caller, Cancellation cancellation) {
        Optional<ToolDefinition<?>> tool = reading.find(name);
        ToolResult result;
        if (tool.isEmpty()) {
            result = reading.failed(
                    new Failure(ErrorCode.NOT_FOUND, "There is no tool %.128s.".formatted(name), "List the tools."));
        } else if (!tool.get().declaration().effect().readOnly() && authorizer.allows(caller, Access.WRITE)) {
            result = writing.call(
                    writing.find(name).orElseThrow(),
                    arguments,
                    new CallContext(CALLER, cancellation, CallContext.Progress.NONE));
        } else if (authorizer.allows(caller, Access.READ)) {
            result = reading.call(
                    tool.get(), arguments, new CallContext(CALLER, cancellation, CallContext.Progress.NONE));
        } else {
            result = reading.failed(new Failure(
                    ErrorCode.CONNECTION_NOT_ALLOWED,
                    "This caller is not authorised to read the database.",
                    "Ask the application's owner."));
        }
        return new Reply(result.text().toString(), result.failure() != null);
    }

    /** Ends the thread that watches for timeouts. The DataSource is the application's to close. */
    @Override
    public void close() {
        watchdog.close();
    }

    private ToolRegistry registry(boolean readOnly) {
        IncludeResolver noFiles = path -> {
            throw new RookeryException(
                    ErrorCode.PATH_NOT_ALLOWED, "These tools read no files.", "Send the SQL itself.");
        };
        return new ToolRegistry(
                DbTools.on(
                                new BorrowedSessions(source::get, readOnly, watchdog),
                                () -> Settings.Limits.DEFAULT,
                                noFiles)
                        .stream()
                        .<ToolDefinition<?>>map(tool -> tool.without(
                                Set.of("connection_id", "database", "file_path", "source_dir"), NOT_OFFERED))
                        .toList(),
                "_");
    }
}
