package dev.rookery.gateway;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorApi;
import dev.rookery.contracts.msm.SchemaApi;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.sql.SqlApi;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.db.DbTools;
import dev.rookery.db.connection.ConnectionSource;
import dev.rookery.db.connection.Connections;
import dev.rookery.db.connection.DemoDatabase;
import dev.rookery.gateway.audit.CallRecorder;
import dev.rookery.gateway.mcp.McpRouter;
import dev.rookery.gateway.service.MigratorSwitch;
import dev.rookery.gateway.service.ServiceTools;
import dev.rookery.gateway.tenant.Tenants;
import dev.rookery.tools.ToolDefinition;
import dev.rookery.tools.ToolRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One gateway's parts, put together. A group of tools is registered here and nowhere else. */
public final class Gateway implements AutoCloseable {
    /** The contract of each service, whose tools follow from it. */
    public static final List<Class<?>> SERVICES =
            List.of(MigratorApi.class, SandboxApi.class, SchemaApi.class, SqlApi.class, UtilApi.class);

    /** A tool that opens a connection, deploys a sandbox or starts a task is offered only beside the group for that. */
    private static final Map<String, List<String>> OTHER_GROUPS_NEEDED = Map.of(
            "msm.deploy_schema",
            List.of("db"),
            "msm.draft_update_script",
            List.of("sandbox"),
            "msm.verify_release",
            List.of("sandbox"),
            "db.diff_schema",
            List.of("sandbox"),
            "db.rehearse",
            List.of("sandbox"),
            "sandbox.clone",
            List.of("db", "util"));

    private static final Duration TIME_TO_STOP_QUERIES = Duration.ofSeconds(2);

    private final Home home;
    private final String separator;
    private final CallRecorder recorder;
    private final Connections connections;
    private final ToolRegistry registry;
    private final McpRouter router;
    private @Nullable Tenants tenants;

    /**
     * @param groups null for all
     * @param toolNameSeparator null for the home's setting
     */
    public record Options(
            @Nullable List<String> groups, @Nullable String toolNameSeparator, int maxConnections, boolean demo) {
        public static final Options DEFAULT = new Options(null, null, 64, false);
    }

    public Gateway(Home home, Options options) {
        this(home, options, new MigratorSwitch(home).isOn());
    }

    public Gateway(Home home, Options options, boolean withMigrator) {
        this.home = home;
        SettingsStore settings = new SettingsStore(home);
        recorder = new CallRecorder(home, settings);
        connections = new Connections(
                new ConnectionSource(new ProfileStore(home), options.demo() ? new DemoDatabase(home) : null),
                settings,
                options.maxConnections());

        List<ToolDefinition<?>> tools = new ArrayList<>(confinedTools(home, settings, connections));
        // A service works with the whole home's profiles, paths and sandboxes, so no tenant gets its tools.
        ServiceTools services = new ServiceTools(home, connections);
        SERVICES.stream()
                .filter(contract -> withMigrator || contract != MigratorApi.class)
                .forEach(contract -> tools.addAll(services.definitions(contract)));

        separator = options.toolNameSeparator() != null
                ? options.toolNameSeparator()
                : settings.get().toolNameSeparator();
        registry = new ToolRegistry(options.groups() == null ? tools : ofGroups(tools, options.groups()), separator);
        router = new McpRouter(registry, recorder, settings::allowPath);
    }

    public ToolRegistry registry() {
        return registry;
    }

    public McpRouter router() {
        return router;
    }

    public CallRecorder recorder() {
        return recorder;
    }

    public int openConnections() {
        return connections.openCount();
    }

    /** For multi-tenant mode, in place of {@link #router}. */
    public synchronized Tenants tenants() {
        if (tenants == null) {
            tenants = new Tenants(new UserStore(home), this::routerOf);
        }
        return tenants;
    }

    @Override
    public synchronized void close() {
        if (tenants != null) {
            tenants.close();
        }
        router.cancelAll(TIME_TO_STOP_QUERIES);
        connections.close();
    }

    /**
     * The tools that reach nothing but these connections and this home's allowed paths. They alone are offered to
     * tenants, each of whom gets a set of their own; a tool's name or group plays no part in that.
     */
    private static List<ToolDefinition<?>> confinedTools(Home home, SettingsStore settings, Connections connections) {
        return DbTools.of(connections, settings, new PathGuard(home, settings));
    }

    private McpRouter routerOf(User user, BooleanSupplier inForce) {
        Home own = home.ofUser(user.id());
        ConnectionSource source = ConnectionSource.ofTenant(new ProfileStore(own), user.defaultRole(), inForce);
        List<ToolDefinition<?>> tools = confinedTools(own, new SettingsStore(own), connections.from(source));
        return new McpRouter(new ToolRegistry(tools, separator), recorder, folder -> {
            throw new RookeryException(
                    ErrorCode.PATH_NOT_ALLOWED, "A user cannot allow a folder.", "Ask the administrator.");
        });
    }

    private static List<ToolDefinition<?>> ofGroups(List<ToolDefinition<?>> tools, List<String> groups) {
        List<String> known =
                tools.stream().map(ToolDefinition::group).distinct().toList();
        for (String group : groups) {
            if (!known.contains(group)) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "There is no function group `" + group + "`.",
                        "The groups are: " + String.join(", ", known));
            }
        }
        if (groups.contains("util") && !groups.contains("db")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "The group util needs the connections that db opens.", "Name both.");
        }
        return tools.stream()
                .filter(tool -> groups.contains(tool.group()))
                .filter(tool -> groups.containsAll(OTHER_GROUPS_NEEDED.getOrDefault(tool.name(), List.of())))
                .toList();
    }
}
