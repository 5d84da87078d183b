package dev.rookery.db;

import static dev.rookery.contracts.tool.Effect.READ_ONLY;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.access.Settings;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.db.connection.Databases;
import dev.rookery.db.connection.Purpose;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.PlainText;
import dev.rookery.tools.ToolDefinition;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The tools that tell what a database holds. */
final class BrowseTools {
    static final Comparator<String> BY_NAME = String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder());

    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    @Tool(name = "db.ping", effect = READ_ONLY, doc = "Gives the server's engine, version and round-trip time.")
    record Ping(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId) {}

    @Tool(name = "db.list_schemas", effect = READ_ONLY, doc = "Lists the schemas (databases) of a connection.")
    record ListSchemas(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = "Also the server's own.", listed = false) @Default("false")
            boolean includeSystem,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    @Tool(
            name = "db.list_objects",
            effect = READ_ONLY,
            doc = "Lists one kind of object in a schema. Collections, keys and indices count as tables.")
    record ListObjects(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = Docs.SCHEMA, listed = false) @Nullable
            String schemaName,

            @Doc(value = "Kind of object.", listed = false) @Default("table")
            ObjectType objectType,

            @Doc(Docs.PATTERN) @Nullable String pattern,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    @Tool(
            name = "db.get_object_details",
            effect = READ_ONLY,
            doc = "Describes one object. For a table: columns, constraints, indexes, and foreign keys both ways.")
    record GetObjectDetails(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = Docs.SCHEMA, listed = false) @Nullable
            String schemaName,

            @Doc(value = "From db.list_objects.", listed = false)
            String objectName,

            @Doc(value = "Kind of object.", listed = false) @Default("table")
            ObjectType objectType,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    @Tool(
            name = "db.get_schema",
            effect = READ_ONLY,
            doc = "The cheapest way to learn a schema: a line per table, with columns, types and keys.")
    record GetSchema(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = Docs.SCHEMA, listed = false) @Nullable
            String schemaName,

            @Doc(Docs.PATTERN) @Nullable String pattern,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    @Tool(
            name = "db.export_schema",
            effect = READ_ONLY,
            doc = "Gives the DDL that makes a schema's objects in an empty database.")
    record ExportSchema(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = Docs.SCHEMA, listed = false) @Nullable
            String schemaName,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    @Tool(name = "db.search_objects", effect = READ_ONLY, doc = "Finds objects by name.")
    record SearchObjects(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,
            @Doc(Docs.PATTERN) String pattern,
            @Doc("Default: tables, views and columns.") ObjectSearch.@Nullable Kind objectType,

            @Doc(value = "Default: all.", listed = false) @Nullable
            String schemaName,

            @Doc(value = "How much of each.", listed = false) @Default("names")
            ObjectSearch.Detail detail,

            @Doc(value = "Most matches.", listed = false) @Range(min = 1, max = Catalog.MOST_LISTED) @Default("100")
            int limit,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    private record Pong(String engine, String version, BigDecimal milliseconds) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record Listing(
            List<?> result,
            @Nullable List<String> databases,
            @Nullable Boolean truncated,
            @Nullable String note) {}

    private final Databases databases;
    private final Supplier<Settings.Limits> limits;

    BrowseTools(Databases databases, Supplier<Settings.Limits> limits) {
        this.databases = databases;
        this.limits = limits;
    }

    List<ToolDefinition<?>> definitions() {
        return List.of(
                new ToolDefinition<>(Ping.class, this::ping),
                new ToolDefinition<>(ListSchemas.class, this::listSchemas),
                new ToolDefinition<>(ListObjects.class, this::listObjects),
                new ToolDefinition<>(GetObjectDetails.class, this::details),
                new ToolDefinition<>(GetSchema.class, this::outline),
                new ToolDefinition<>(ExportSchema.class, this::export),
                new ToolDefinition<>(SearchObjects.class, this::search));
    }

    private <T> T browse(String id, Purpose purpose, CallContext context, Function<Catalog, T> question) {
        return databases.use(id, purpose, context, TIMEOUT, lease -> lease.browse(question));
    }

    private Pong ping(Ping call, CallContext context) {
        return databases.use(
                call.connectionId(), Purpose.browsing(null, ""), context, Duration.ofSeconds(10), lease -> {
                    long start = System.nanoTime();
                    DatabaseSession.Product product = lease.on(DatabaseSession.class, DatabaseSession::product);
                    return new Pong(
                            product.engine(),
                            product.version(),
                            BigDecimal.valueOf((System.nanoTime() - start) / 1_000, 3));
                });
    }

    private Listing listSchemas(ListSchemas call, CallContext context) {
        return databases.use(
                call.connectionId(),
                Purpose.browsing(call.database(), ""),
                context,
                TIMEOUT,
                lease -> lease.browse(catalog -> new Listing(
                        catalog.schemas().stream()
                                .filter(schema -> call.includeSystem() || schema.schemaType() == SchemaInfo.Kind.USER)
                                .sorted(Comparator.comparing(SchemaInfo::schemaType)
                                        .thenComparing(SchemaInfo::schemaName, BY_NAME))
                                .toList(),
                        catalog.databases().orElse(null),
                        null,
                        lease.kind() == DatabaseKind.SEARCH
                                ? "A search server has no schemas. List its indices without a schema_name."
                                : null)));
    }

    private Listing listObjects(ListObjects call, CallContext context) {
        Glob pattern = Glob.orAll(call.pattern());
        return browse(call.connectionId(), Purpose.browsing(call.database(), call.schemaName()), context, catalog -> {
            String schema = QualifiedName.schema(call.schemaName(), catalog);
            List<ObjectSummary> objects = catalog.objects(schema, call.objectType(), pattern).stream()
                    .filter(object -> pattern.matches(object.name()))
                    .sorted(Comparator.comparing(ObjectSummary::name, BY_NAME))
                    .toList();
            if (objects.size() > Catalog.MOST_LISTED) {
                return new Listing(
                        objects.subList(0, Catalog.MOST_LISTED),
                        null,
                        true,
                        "Cut at " + Catalog.MOST_LISTED + " names. Narrow the list with pattern.");
            }
            return new Listing(
                    objects,
                    null,
                    null,
                    objects.isEmpty() && lacks(catalog, schema)
                            ? StatementFailure.noSuchSchema(schema).failure().problem()
                            : null);
        });
    }

    private ObjectDetails details(GetObjectDetails call, CallContext context) {
        return browse(call.connectionId(), Purpose.browsing(call.database(), call.schemaName()), context, catalog -> {
            List<QualifiedName> readings = QualifiedName.readings(call.schemaName(), call.objectName(), catalog);
            for (QualifiedName reading : readings) {
                Optional<ObjectDetails> details = catalog.details(reading.schema(), reading.name(), call.objectType());
                if (details.isPresent()) {
                    return details.get();
                }
            }
            throw readings.getFirst().missing(call.objectType().label());
        });
    }

    private PlainText outline(GetSchema call, CallContext context) {
        Glob pattern = Glob.orAll(call.pattern());
        List<TableOutline> tables =
                browse(call.connectionId(), Purpose.browsing(call.database(), call.schemaName()), context, catalog -> {
                    String schema = QualifiedName.schema(call.schemaName(), catalog);
                    List<TableOutline> found = catalog.outlines(schema, pattern);
                    if (found.isEmpty()) {
                        requireSchema(catalog, schema);
                    }
                    return found;
                });
        return PlainText.of(SchemaText.of(
                tables.stream().filter(table -> pattern.matches(table.name())).toList(),
                limits.get().bytesWithLimit()));
    }

    private PlainText export(ExportSchema call, CallContext context) {
        record Found(String schema, DatabaseKind kind) {}
        Found found = databases.use(
                call.connectionId(),
                Purpose.browsing(call.database(), call.schemaName()),
                context,
                TIMEOUT,
                lease -> lease.browse(catalog -> {
                    String name = QualifiedName.schema(call.schemaName(), catalog);
                    requireSchema(catalog, name);
                    return new Found(name, lease.kind());
                }));
        // MariaDB and PostgreSQL print names without their schema only from inside it.
        Purpose purpose = found.kind() == DatabaseKind.MARIADB || found.kind() == DatabaseKind.POSTGRESQL
                ? Purpose.reading(call.database(), found.schema())
                : Purpose.browsing(call.database(), found.schema());
        String script = browse(call.connectionId(), purpose, context, catalog -> catalog.export(found.schema()));
        if (script.getBytes(UTF_8).length > limits.get().bytesWithLimit()) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The DDL is larger than %d bytes, and a part of it would not replay."
                            .formatted(limits.get().bytesWithLimit()),
                    "Use the engine's own dump tool, or raise limits.bytesWithLimit in settings.json.");
        }
        return PlainText.of(script.isEmpty() ? "-- The schema is empty.\n" : script);
    }

    private ObjectNode search(SearchObjects call, CallContext context) {
        return browse(call.connectionId(), Purpose.browsing(call.database(), ""), context, catalog -> {
            JsonItems matches = new JsonItems(call.limit(), limits.get().bytes());
            new ObjectSearch(catalog, Glob.orAll(call.pattern()), call.detail(), matches)
                    .run(call.schemaName(), call.objectType());
            return matches.as("result");
        });
    }

    /** An empty answer would pass a misspelt schema off as an empty one. */
    private static void requireSchema(Catalog catalog, String schema) {
        if (lacks(catalog, schema)) {
            throw StatementFailure.noSuchSchema(schema);
        }
    }

    private static boolean lacks(Catalog catalog, String schema) {
        List<SchemaInfo> schemas = catalog.schemas();
        return !schemas.isEmpty()
                && schemas.stream().noneMatch(known -> known.schemaName().equals(schema));
    }
}
