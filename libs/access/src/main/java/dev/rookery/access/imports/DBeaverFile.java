package dev.rookery.access.imports;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.AllowList;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.Scheme;
import dev.rookery.access.uri.SslMode;
import dev.rookery.contracts.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One connection of DBeaver's data-sources.json. Its TLS settings come along, or it is skipped: never a weaker link. */
final class DBeaverFile {
    private static final Pattern JDBC_URL = Pattern.compile(
            "(?<start>[\\w:+-]+)://(?:[^/@;?]*@)?(?<host>\\[[^]]*]|[\\w.-]*)(?::(?<port>\\d*))?(?:/(?<database>[^?;]*))?(?:[?;](?<rest>.*))?");

    private final String driver;
    private final JsonNode configuration;
    /** The driver's, the URL's and the TLS page's settings, by lower-case name. */
    private final Map<String, String> settings = new HashMap<>();

    private boolean tlsPage;

    private DBeaverFile(JsonNode connection) {
        driver = (text(connection, "provider") + " " + text(connection, "driver")).toLowerCase(Locale.ROOT);
        configuration = connection.path("configuration");
        Stream.of("provider-properties", "properties").map(configuration::path).forEach(this::addSettings);
    }

    static AllowList read(byte[] content) {
        JsonNode connections;
        try {
            connections = Json.MAPPER.readTree(content).path("connections");
        } catch (JacksonException quotesTheFile) {
            throw new IllegalArgumentException("it is not JSON"
                    + (quotesTheFile.getLocation() == null
                            ? ""
                            : " in line " + quotesTheFile.getLocation().getLineNr()));
        }
        if (!connections.isObject()) {
            throw new IllegalArgumentException("it has no object `connections`");
        }
        Findings findings = new Findings();
        connections.forEachEntry((id, connection) -> findings.add(
                text(connection, "folder"),
                connection.path("name").asString(id),
                () -> new DBeaverFile(connection).uri()));
        return findings.all();
    }

    /** Ports come as text or as numbers. */
    static String text(JsonNode parent, String key) {
        return parent.path(key).asString("").strip();
    }

    private ConnectionUri uri() {
        String url = text(configuration, "url");
        String host = text(configuration, "host");
        String port = text(configuration, "port");
        String database = text(configuration, "database");
        if (driver.contains("sqlite")) {
            return file(url.startsWith("jdbc:sqlite:") ? url.substring("jdbc:sqlite:".length()) : database);
        }
        Scheme plain = scheme();
        if (text(configuration, "configurationType").equals("URL") || (host.isEmpty() && !url.isEmpty())) {
            Matcher parts = JDBC_URL.matcher(url);
            if (!parts.matches() || parts.group("start").contains("+srv")) {
                throw new IllegalArgumentException("its URL does not name one host and port");
            }
            addSettings(requireNonNullElse(parts.group("rest"), ""));
            tlsPage = parts.group("start").matches(".*(https|rediss)");
            host = parts.group("host");
            port = requireNonNullElse(parts.group("port"), "");
            database = requireNonNullElse(parts.group("database"), setting("databasename", "database"));
        }
        configuration.path("handlers").forEachEntry(this::readHandler);
        Target target = secured(plain, host, port);
        JsonNode ssh = configuration.at("/handlers/ssh_tunnel");
        if (ssh.path("enabled").asBoolean(false)) {
            tunnel(target, ssh);
        }
        String user = firstOf(
                text(configuration.path("auth-properties"), "user"), text(configuration, "user"), setting("user"));
        return target.uri(user, plain == Scheme.ELASTICSEARCH || plain == Scheme.OPENSEARCH ? "" : database);
    }

    private Scheme scheme() {
        Map<String, Scheme> known = new TreeMap<>(Map.of(
                "mysql|mariadb", Scheme.MARIADB,
                "postgres", Scheme.POSTGRESQL,
                "sqlserver|mssql", Scheme.SQLSERVER,
                "clickhouse", Scheme.CLICKHOUSE,
                "mongo", Scheme.MONGODB,
                "redis(?!h)", Scheme.REDIS,
                "elasticsearch", Scheme.ELASTICSEARCH,
                "opensearch", Scheme.OPENSEARCH));
        return known.entrySet().stream()
                .filter(engine ->
                        Pattern.compile(engine.getKey()).matcher(driver).find())
                .filter(engine -> !driver.matches(".*(sybase|redshift).*"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("Rookery has no engine for its driver (%s)"
                        .formatted(driver.replaceAll("[^\\w -]", "").strip())));
    }

    private void readHandler(String id, JsonNode handler) {
        if (!handler.path("enabled").asBoolean(false) || id.equals("ssh_tunnel")) {
            return;
        }
        if (!id.contains("ssl")) {
            throw new IllegalArgumentException("it goes through a proxy or a kind of tunnel that Rookery lacks");
        }
        tlsPage = true;
        addSettings(handler.path("properties"));
        if (settings.keySet().stream()
                .anyMatch(key -> key.startsWith("ssl.")
                        && key.endsWith(".value")
                        && !setting(key).isEmpty())) {
            throw new IllegalArgumentException("its TLS certificates are stored inside DBeaver, not in files");
        }
    }

    private Target secured(Scheme plain, String host, String port) {
        boolean tls = tlsPage || isOn("ssl", "usessl", "requiressl", "tls");
        String mode = setting("sslmode");
        String authority = setting("ssl.ca.cert", "sslrootcert", "serversslcert");
        String certificate = setting("ssl.client.cert", "sslcert");
        String key = setting("ssl.client.key", "sslkey");
        Target target = new Target(plain, host, port);
        return switch (plain) {
            case MARIADB -> target.tls(mysqlMode(mode, tls), authority, certificate, key);
            case POSTGRESQL ->
                target.option("sslmode", firstOf(mode, isOn("ssl") ? "verify-full" : tls ? "require" : ""))
                        .option("sslrootcert", authority)
                        .option("sslcert", certificate)
                        .option("sslkey", key);
            case SQLSERVER ->
                target.option("encrypt", setting("encrypt"))
                        .option(
                                "trustservercertificate",
                                isOn("ssltrustservercertificate", "trustservercertificate") ? "true" : "");
            case MONGODB ->
                target.option("tls", tls ? "true" : "")
                        .option("tlscafile", authority)
                        .option("authsource", setting("authsource"));
            default ->
                tls
                        ? new Target(Scheme.valueOf(plain.name() + "_TLS"), host, port).option("ssl-ca", authority)
                        : target;
        };
    }

    private SslMode mysqlMode(String named, boolean tls) {
        return switch (named.toLowerCase(Locale.ROOT).replace('-', '_')) {
            case "disable", "disabled" -> SslMode.DISABLED;
            case "trust", "required" -> SslMode.REQUIRED;
            case "verify_ca" -> SslMode.VERIFY_CA;
            case "verify_full", "verify_identity" -> SslMode.VERIFY_IDENTITY;
            default ->
                !tls
                        ? SslMode.PREFERRED
                        : isOn("ssl.verify.server", "verifyservercertificate") ? SslMode.VERIFY_CA : SslMode.REQUIRED;
        };
    }

    private static void tunnel(Target target, JsonNode handler) {
        JsonNode ssh = handler.path("properties");
        if (ssh.propertyStream()
                .anyMatch(field -> field.getKey().matches("jumpServer\\d+\\.enabled")
                        && field.getValue().asBoolean(false))) {
            throw new IllegalArgumentException(
                    "it has SSH jump hosts, which Rookery takes from ProxyJump in ~/.ssh/config");
        }
        boolean byKey = List.of("", "PUBLIC_KEY").contains(text(ssh, "authType"));
        target.ssh(
                text(ssh, "host"),
                text(ssh, "port"),
                firstOf(text(ssh, "user"), text(handler, "user")),
                byKey ? text(ssh, "keyPath") : "");
    }

    private static ConnectionUri file(String path) {
        if (!path.matches("(/|~/|[A-Za-z]:[/\\\\])[^?]*")) {
            throw new IllegalArgumentException("it names no SQLite file by its full path");
        }
        return ConnectionUri.parse(
                new ConnectionUri(Scheme.SQLITE, "", new Address.LocalFile(path), "", new TreeMap<>()).toString());
    }

    private void addSettings(JsonNode properties) {
        properties.propertyNames().forEach(name -> settings.put(name.toLowerCase(Locale.ROOT), text(properties, name)));
    }

    private void addSettings(String query) {
        for (String pair : query.split("[&;]", -1)) {
            String[] parts = pair.split("=", 2);
            settings.put(parts[0].toLowerCase(Locale.ROOT), parts.length == 2 ? parts[1] : "");
        }
    }

    private String setting(String... names) {
        return firstOf(
                Stream.of(names).map(name -> settings.getOrDefault(name, "")).toArray(String[]::new));
    }

    private boolean isOn(String... names) {
        return Stream.of(names).map(this::setting).anyMatch("true"::equalsIgnoreCase);
    }

    private static String firstOf(String... values) {
        return Stream.of(values).filter(value -> !value.isEmpty()).findFirst().orElse("");
    }
}
