package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sandbox.SandboxTools.Deploy;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Collectors;

/** A sandbox's my.cnf. Its first line gives the version of the whole folder's layout. */
final class OptionFile {
    private static final String HEADER = "# Rookery sandbox, format ";
    private static final int FORMAT = 1;

    private OptionFile() {}

    static String text(Instance instance, ServerBinary server, Network network, Deploy request, CustomOptions custom) {
        List<Option> options = new ArrayList<>(places(instance, server));
        options.add(Option.of("bind_address", network.host()));
        options.add(Option.of("performance_schema", "ON"));
        options.add(Option.of("local_infile", "ON"));
        options.add(Option.of("character_set_server", "utf8mb4"));
        options.add(Option.of("innodb_buffer_pool_size", "512M"));
        options.addAll(vendorOptions(server, network, request.ssl()));
        if (request.ssl()) {
            options.add(Option.of("ssl_ca", instance.path().resolve("ca-cert.pem")));
            options.add(Option.of("ssl_cert", instance.path().resolve("server-cert.pem")));
            options.add(Option.of("ssl_key", instance.path().resolve("server-key.pem")));
        }
        if (request.serverId() != null) {
            options.add(Option.of("server_id", request.serverId()));
        }
        options.removeIf(
                usual -> custom.options().stream().anyMatch(own -> own.name().equals(usual.name())));
        options.addAll(custom.options());
        return options.stream()
                .map(Option::line)
                .collect(Collectors.joining("\n", HEADER + FORMAT + "\n[mysqld]\n", "\n"));
    }

    /** Keeps whatever else the user has changed in the file. */
    static void setBasedir(Path file, ServerBinary server) throws IOException {
        String line = Option.of("basedir", server.basedir()).line();
        Instance.replace(
                file, Files.readString(file).replaceFirst("(?m)^basedir\\s*=.*$", Matcher.quoteReplacement(line)));
    }

    /** The absolute paths in its values, which the user may have edited, less its own and the installation. */
    static List<Path> otherPaths(Instance instance) throws IOException {
        return new String(Files.readAllBytes(instance.folder().optionFile()), UTF_8)
                .lines()
                .flatMap(line -> Option.read(line).stream())
                .filter(option -> !List.of("basedir", "socket").contains(option.name()))
                .filter(option -> !String.valueOf(option.value()).startsWith(instance.path() + "/"))
                .flatMap(Option::pathCandidates)
                .filter(text -> text.startsWith("/"))
                .map(Path::of)
                .toList();
    }

    static void requireKnownFormat(Path file) throws IOException {
        String first = Files.readString(file, ISO_8859_1)
                .lines()
                .findFirst()
                .orElse("")
                .strip();
        if (first.startsWith(HEADER) && !first.equals(HEADER + FORMAT)) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "%s has format %s, and this Rookery reads format %d."
                            .formatted(file, first.substring(HEADER.length()), FORMAT),
                    "Use the Rookery that deployed it.");
        }
    }

    private static List<Option> places(Instance instance, ServerBinary server) {
        List<Option> options = new ArrayList<>(List.of(
                Option.of("port", instance.port()),
                Option.of("basedir", server.basedir()),
                Option.of("datadir", instance.data()),
                Option.of("pid_file", instance.folder().pidFile()),
                Option.of("log_error", instance.errorLog()),
                Option.of("secure_file_priv", instance.exchangeFolder())));
        instance.socket().ifPresent(socket -> options.add(Option.of("socket", socket)));
        // tmpdir is a list, with no way to escape its separator.
        if (!instance.path().toString().contains(File.pathSeparator)) {
            options.add(Option.of("tmpdir", instance.temporaryFolder()));
        }
        return options;
    }

    private static List<Option> vendorOptions(ServerBinary server, Network network, boolean ssl) {
        if (server.vendor() == Vendor.MARIADB) {
            Option redo = Option.of("innodb_log_file_size", "256M");
            // Else DATA DIRECTORY would put a table's files in any folder.
            Option links = Option.of("symbolic_links", "OFF");
            return ssl ? List.of(redo, links) : List.of(redo, links, new Option("skip_ssl", null));
        }
        return List.of(
                Option.of("loose_innodb_redo_log_capacity", "256M"),
                Option.of("loose_mysqlx", "OFF"),
                Option.of("loose_mysqlx_bind_address", network.host()));
    }
}
