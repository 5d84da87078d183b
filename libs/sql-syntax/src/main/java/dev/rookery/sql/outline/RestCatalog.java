package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.contracts.sql.Outline.Named;
import dev.rookery.contracts.sql.Outline.RestObject;
import dev.rookery.contracts.sql.Span;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The REST services that a script has built so far. */
final class RestCatalog {
    private static final List<String> KINDS = List.of(
            "FILE",
            "SET",
            "APP",
            "USER",
            "ROLE",
            "VIEW",
            "PROCEDURE",
            "FUNCTION",
            "METADATA",
            "DAEMON",
            "DATABASE",
            "SERVICE");

    /** A service, or a schema of one. It is undeclared if statements only refer to it. */
    private static final class Container {
        final Names<Container> schemas = new Names<>();
        final Names<RestObject> objects = new Names<>();
        final Names<Named> contentSets = new Names<>();
        final Names<Named> authApps = new Names<>();
        String path;

        @Nullable
        String database;

        @Nullable
        Span range;

        @Nullable
        Span selectionRange;

        Container(String path) {
            this.path = path;
        }
    }

    private final SourceText source;
    private final Notes notes;
    private final Names<Container> services = new Names<>();
    private final Names<Named> authApps = new Names<>();
    private final Names<Set<Container>> servicesOfApp = new Names<>();
    private final Names<Named> roles = new Names<>();
    private final Names<Named> users = new Names<>();
    private @Nullable Container currentService;
    private @Nullable Container currentSchema;

    RestCatalog(SourceText source, Notes notes) {
        this.source = source;
        this.notes = notes;
    }

    Outline.Rest build() {
        Function<Container, Outline.RestSchema> schemaOutline = schema -> new Outline.RestSchema(
                schema.path,
                schema.database,
                schema.range != null,
                List.copyOf(schema.objects.values()),
                schema.range,
                schema.selectionRange);
        return new Outline.Rest(
                services.map(service -> new Outline.RestService(
                        service.path,
                        service.range != null,
                        service.schemas.map(schemaOutline),
                        List.copyOf(service.contentSets.values()),
                        List.copyOf(service.authApps.values()),
                        service.range,
                        service.selectionRange)),
                List.copyOf(authApps.values()),
                List.copyOf(roles.values()),
                List.copyOf(users.values()));
    }

    /** Returns whether the statement took effect. */
    boolean apply(Node statement) {
        if (!List.of("CREATE", "ALTER", "DROP", "USE").contains(statement.keyword(0))) {
            return false;
        }
        return switch (requireNonNullElse(Nodes.keywordOf(statement, KINDS.toArray(String[]::new)), "")) {
            case "SERVICE" -> onService(statement);
            case "DATABASE" -> onSchema(statement);
            case "VIEW", "PROCEDURE", "FUNCTION" -> onObject(statement);
            case "SET" -> {
                Container service = serviceOf(statement);
                yield service != null && onNamed(statement, service.contentSets, statement.get(NodeKind.PATH));
            }
            case "APP" -> onAuthApp(statement);
            case "USER" -> onNamed(statement, users, statement.get(NodeKind.REST_NAME));
            case "ROLE" -> onNamed(statement, roles, statement.get(NodeKind.REST_NAME));
            default -> false;
        };
    }

    private boolean onService(Node statement) {
        Node path = statement.get(NodeKind.SERVICE_PATH);
        if (statement.keyword(0).equals("USE")) {
            currentService = services.getOrAdd(text(path), () -> new Container(text(path)));
            currentSchema = null;
            return true;
        }
        if (statement.keyword(0).equals("ALTER") && services.get(text(path)) == null) {
            return notes.add(
                    "unknown-rest-service",
                    false,
                    path.start(),
                    () -> "The script has not created the REST service " + text(path) + ".");
        }
        Container service = onContainer(statement, services, text(path), path);
        for (Node option : statement.all(NodeKind.CLAUSE)) {
            Node app = option.find(NodeKind.REST_NAME);
            if (service != null && app != null && option.has("ADD")) {
                service.authApps.put(text(app), named(option, app));
                servicesOfApp.getOrAdd(text(app), LinkedHashSet::new).add(service);
            } else if (service != null && app != null) {
                service.authApps.remove(text(app));
            }
        }
        if (currentService != null && !currentService.equals(services.get(currentService.path))) {
            currentService = null;
            currentSchema = null;
        }
        return true;
    }

    private boolean onSchema(Node statement) {
        Container service = serviceOf(statement);
        if (service == null) {
            return false;
        }
        Node written = statement.find(NodeKind.SCHEMA_PATH);
        Node database = inClauses(statement, NodeKind.VALUE);
        if (statement.keyword(0).equals("USE")) {
            currentSchema = schemaOf(statement);
            return true;
        }
        String path = written != null
                ? text(written)
                : database != null ? "/" + database.value() : currentSchema != null ? currentSchema.path : null;
        if (path == null) {
            return noteNoneInUse(statement, "schema");
        }
        Container replaced = service.schemas.get(path);
        Container schema = onContainer(
                statement, service.schemas, path, written != null ? written : requireNonNullElse(database, statement));
        if (schema != null && database != null) {
            schema.database = database.value();
        }
        boolean isFirst = currentSchema == null
                && service.equals(currentService)
                && statement.keyword(0).equals("CREATE");
        if (isFirst || (replaced != null && replaced.equals(currentSchema))) {
            currentSchema = schema;
        }
        return true;
    }

    /** Creates, drops or renames, and returns what remains. */
    private @Nullable Container onContainer(Node statement, Names<Container> siblings, String path, Node name) {
        Container container = siblings.get(path);
        Node newPath = inClauses(statement, NodeKind.NEW_PATH);
        if (statement.keyword(0).equals("DROP")) {
            siblings.remove(path);
            return null;
        }
        if (statement.keyword(0).equals("CREATE")
                && (container == null || container.range == null || !statement.has(NodeKind.IF_NOT_EXISTS))) {
            container = container == null || container.range != null ? new Container(path) : container;
            container.range = Nodes.span(statement, source);
            container.selectionRange = Nodes.span(name, source);
            siblings.put(path, container);
        } else if (container != null && newPath != null) {
            siblings.remove(path);
            container.path = text(newPath);
            siblings.put(container.path, container);
        }
        return container;
    }

    private boolean onObject(Node statement) {
        Container schema = schemaOf(statement);
        if (schema == null) {
            return false;
        }
        Node path = statement.get(NodeKind.PATH);
        String kind = Names.key(requireNonNull(Nodes.keywordOf(statement, "VIEW", "PROCEDURE", "FUNCTION")));
        return onMember(
                statement,
                schema.objects,
                path,
                () -> new RestObject(
                        kind,
                        text(path),
                        text(requireNonNull(inClauses(statement, NodeKind.VALUE))),
                        Nodes.span(statement, source),
                        Nodes.span(path, source)),
                (old, name) ->
                        new RestObject(old.kind(), text(name), old.object(), old.range(), Nodes.span(name, source)));
    }

    private boolean onAuthApp(Node statement) {
        Node name = statement.get(NodeKind.REST_NAME);
        if (!statement.keyword(0).equals("CREATE")) {
            Set<Container> linked = requireNonNullElse(servicesOfApp.remove(text(name)), Set.of());
            linked.forEach(service -> onNamed(statement, service.authApps, name));
            if (statement.keyword(0).equals("ALTER")) {
                servicesOfApp
                        .getOrAdd(
                                text(requireNonNullElse(inClauses(statement, NodeKind.NEW_PATH), name)),
                                LinkedHashSet::new)
                        .addAll(linked);
            }
        }
        return onNamed(statement, authApps, name);
    }

    private boolean onNamed(Node statement, Names<Named> members, Node name) {
        return onMember(
                statement,
                members,
                name,
                () -> named(statement, name),
                (old, newName) -> new Named(text(newName), old.range(), Nodes.span(newName, source)));
    }

    private <T> boolean onMember(
            Node statement, Names<T> members, Node name, Supplier<T> created, BiFunction<T, Node, T> renamed) {
        T old = members.get(text(name));
        Node newName = inClauses(statement, NodeKind.NEW_PATH);
        if (statement.keyword(0).equals("CREATE")) {
            members.put(text(name), old != null && statement.has(NodeKind.IF_NOT_EXISTS) ? old : created.get());
        } else if (statement.keyword(0).equals("DROP")) {
            members.remove(text(name));
        } else if (old != null && newName != null) {
            members.remove(text(name));
            members.put(text(newName), renamed.apply(old, newName));
        }
        return old != null || !statement.keyword(0).equals("ALTER");
    }

    private @Nullable Container serviceOf(Node statement) {
        Node path = inClauses(statement, NodeKind.SERVICE_PATH);
        if (path != null) {
            return services.getOrAdd(text(path), () -> new Container(text(path)));
        }
        if (currentService == null) {
            noteNoneInUse(statement, "service");
        }
        return currentService;
    }

    private @Nullable Container schemaOf(Node statement) {
        Node path = inClauses(statement, NodeKind.SCHEMA_PATH);
        if (path == null) {
            if (currentSchema == null) {
                noteNoneInUse(statement, "schema");
            }
            return currentSchema;
        }
        Container service = serviceOf(statement);
        return service == null ? null : service.schemas.getOrAdd(text(path), () -> new Container(text(path)));
    }

    private boolean noteNoneInUse(Node statement, String what) {
        return notes.add(
                "rest-none-in-use",
                false,
                statement.start(),
                () -> "The statement names no REST " + what + ", and none is in use.");
    }

    /** The first such part of the statement or of one of its clauses. */
    private static @Nullable Node inClauses(Node statement, NodeKind kind) {
        return Stream.concat(Stream.of(statement), statement.all(NodeKind.CLAUSE).stream())
                .flatMap(part -> part.all(kind).stream())
                .findFirst()
                .orElse(null);
    }

    private Named named(Node definition, Node name) {
        return new Named(text(name), Nodes.span(definition, source), Nodes.span(name, source));
    }

    /** A path or name, without its quotes. */
    private static String text(Node node) {
        StringBuilder text = new StringBuilder();
        for (int at = node.first(); at < node.limit(); at++) {
            text.append(node.tokens().type(at) == TokenType.AT_NAME ? "@" : "")
                    .append(node.tokens().value(at));
        }
        return text.toString();
    }
}
