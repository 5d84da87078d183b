package dev.rookery.db;

import dev.rookery.access.PathGuard;
import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.db.connection.Connections;
import dev.rookery.db.connection.Databases;
import dev.rookery.sql.script.IncludeResolver;
import dev.rookery.tools.ToolDefinition;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The tools of the db group. */
public final class DbTools {
    public static final String GROUP = "db";

    private DbTools() {}

    /** All of them, on a gateway's connections. */
    public static List<ToolDefinition<?>> of(Connections connections, SettingsStore settings, PathGuard paths) {
        Supplier<Settings.Limits> limits = () -> settings.get().limits();
        return Stream.of(
                        ConnectionTools.definitions(connections),
                        on(connections, limits, paths::check),
                        new StoreTools(connections, limits).definitions(connections::hasProfileOf))
                .flatMap(List::stream)
                .toList();
    }

    /** Those that browse and run SQL, on sessions from anywhere. */
    public static List<ToolDefinition<?>> on(
            Databases databases, Supplier<Settings.Limits> limits, IncludeResolver paths) {
        return Stream.of(
                        new BrowseTools(databases, limits).definitions(),
                        new QueryTools(databases, limits).definitions(),
                        new ExecuteTools(databases, limits, paths).definitions())
                .flatMap(List::stream)
                .toList();
    }
}
