package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.PathGuard;
import dev.rookery.access.UserPaths;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.File;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The mariadbd_options of a deploy, checked. */
record CustomOptions(List<Option> options) {
    /** A server reads an option file in pieces of 4096 bytes, and takes the rest of a longer line for a new one. */
    private static final int MOST_BYTES = 2_000;

    private static final Pattern SHAPE = Pattern.compile("(?:--)?([A-Za-z][\\w.-]*)\\s*(?:=\\s*(.*))?", Pattern.DOTALL);
    private static final Pattern MODIFIER = Pattern.compile("(loose|skip|enable|disable|maximum|autoset)_");
    private static final String BIND_ADDRESS = "bind_address";
    /** What makes a sandbox a sandbox: its place, its accounts, its files and where it listens. */
    private static final List<String> RESERVED = List.of(
            "port",
            "datadir",
            "basedir",
            "socket",
            "pid_file",
            "init_file",
            "plugin_dir",
            "user",
            "grant_tables",
            "secure_file_priv",
            "log_error",
            "chroot",
            "daemonize",
            "bootstrap",
            "initialize_insecure",
            "networking",
            "admin_address",
            "mysqlx_bind_address",
            "group_replication_local_address");
    /** Fixed when a data folder is initialised. */
    private static final Set<String> LAYOUT =
            Set.of("innodb_page_size", "innodb_data_file_path", "innodb_undo_tablespaces", "lower_case_table_names");

    static CustomOptions check(List<String> typed, Network network, PathGuard guard) {
        List<Option> options = typed.stream().map(CustomOptions::parse).toList();
        for (Option option : options) {
            checkName(option, network);
            checkPaths(option, guard);
        }
        return new CustomOptions(options);
    }

    /** The caller's own bind address, if it differs from the usual. */
    Optional<String> widerBinding(Network network) {
        return options.stream()
                .filter(option -> option.name().equals(BIND_ADDRESS))
                .map(option -> String.valueOf(option.value()))
                .reduce((earlier, later) -> later)
                .filter(address -> !address.equals(network.host()));
    }

    List<String> layoutArguments() {
        return options.stream()
                .filter(option -> LAYOUT.contains(option.name()))
                .map(option -> "--" + option.name() + (option.value() == null ? "" : "=" + option.value()))
                .toList();
    }

    private static Option parse(String typed) {
        if (typed.getBytes(UTF_8).length > MOST_BYTES) {
            throw refused("An option is longer than " + MOST_BYTES + " bytes.", "Set it with SET GLOBAL instead.");
        }
        if (typed.chars().anyMatch(Character::isISOControl)) {
            throw refused(
                    "An option holds a line break or another control character.", "Give each option as one item.");
        }
        Matcher shape = SHAPE.matcher(typed.strip());
        if (!shape.matches()) {
            throw refused("`" + typed + "` is not an option.", "Write name=value or name.");
        }
        String name = shape.group(1).replace('-', '_').toLowerCase(Locale.ROOT);
        String value = shape.group(2);
        // Quotes are how people write values in my.cnf.
        return new Option(name, value == null ? null : value.replaceFirst("(?s)^([\"'])(.*)\\1$", "$2"));
    }

    private static void checkName(Option option, Network network) {
        String name = option.name();
        // A server also takes a name after a modifier or a key cache's name, and MariaDB any unique beginning of it.
        String bare = name.substring(name.lastIndexOf('.') + 1);
        while (MODIFIER.matcher(bare).lookingAt()) {
            bare = bare.substring(bare.indexOf('_') + 1);
        }
        String stem = bare;
        if (RESERVED.stream().anyMatch(reserved -> reserved.startsWith(stem))
                || stem.startsWith("wsrep")
                || (BIND_ADDRESS.startsWith(stem) && !name.equals(BIND_ADDRESS))) {
            throw refused("The option `" + name + "` cannot be set on a sandbox.", "Leave it out.");
        }
        String value = requireNonNullElse(option.value(), "");
        if (name.equals(BIND_ADDRESS)
                && Collections.disjoint(List.of(value.split("\\s*,\\s*")), List.of(network.host(), "0.0.0.0", "*"))) {
            throw refused(
                    "With bind_address=%s, Rookery could not reach the sandbox at %s.".formatted(value, network.host()),
                    "Add that address to the list, or use 0.0.0.0.");
        }
        // mariadb-install-db splits its arguments at spaces.
        if (LAYOUT.contains(name) && !value.matches("[\\w:;./-]*")) {
            throw refused("The value of `" + name + "` is not valid.", "Correct it.");
        }
    }

    /** A relative name stays inside the sandbox, unless it climbs. */
    private static void checkPaths(Option option, PathGuard guard) {
        for (String path : option.pathCandidates().toList()) {
            if (path.startsWith("~") || List.of(path.split("[/\\\\]")).contains("..")) {
                throw refused(
                        "The path in `" + option.name() + "` holds .. or ~.", "Write it as a plain absolute path.");
            }
            if (path.startsWith(File.separator) || new File(path).isAbsolute()) {
                guard.check(UserPaths.absolute(path));
            }
        }
    }

    private static RookeryException refused(String problem, String advice) {
        return new RookeryException(ErrorCode.INVALID_ARGUMENT, "mariadbd_options: " + problem, advice);
    }
}
