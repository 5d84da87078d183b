package dev.rookery.access.imports;

import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.Scheme;
import dev.rookery.access.uri.SshOptions;
import dev.rookery.access.uri.SslMode;
import java.util.SortedMap;
import java.util.TreeMap;

/** Puts a URI together from the fields of a connection form, where an empty field is one that is not set. */
final class Target {
    private final Scheme scheme;
    private final SortedMap<String, String> options = new TreeMap<>();
    private Address address;
    private boolean tunnelled;

    Target(Scheme scheme, String host, String port) {
        this.scheme = scheme;
        address = new Address.Tcp(
                host.isEmpty() ? "127.0.0.1" : host.replaceAll("^\\[(.*)]$", "$1"),
                port(port).isEmpty() ? scheme.defaultPort() : Integer.parseInt(port(port)));
    }

    Target option(String name, String value) {
        if (!value.isEmpty()) {
            options.put(name, value);
        }
        return this;
    }

    /** For an empty path, the place that MySQL's clients try. */
    Target socket(String path) {
        address = new Address.UnixSocket(path.isEmpty() ? "/tmp/mysql.sock" : path);
        return this;
    }

    Target ssh(String host, String port, String user, String key) {
        if (host.isEmpty()) {
            throw new IllegalArgumentException("its SSH tunnel names no host");
        }
        tunnelled = true;
        return option(SshOptions.HOST, host)
                .option(SshOptions.PORT, port(port))
                .option(SshOptions.USER, user)
                .option(SshOptions.IDENTITY_FILE, key);
    }

    /** MariaDB's and MySQL's. The files count only in the modes that use them. */
    Target tls(SslMode mode, String authority, String certificate, String key) {
        option("ssl-mode", mode == SslMode.PREFERRED ? "" : mode.name());
        option("ssl-ca", mode.compareTo(SslMode.VERIFY_CA) >= 0 ? authority : "");
        return mode == SslMode.DISABLED ? this : option("ssl-cert", certificate).option("ssl-key", key);
    }

    ConnectionUri uri(String user, String database) {
        return ConnectionUri.parse(new ConnectionUri(scheme, user, address, database, options, tunnelled).toString());
    }

    // DBeaver writes 22.0, and others 0 for none.
    private static String port(String typed) {
        if (!typed.matches("(\\d{1,5}(\\.0)?)?")) {
            throw new IllegalArgumentException("a port is not a number");
        }
        return typed.replaceAll("^0+|\\.0$", "");
    }
}
