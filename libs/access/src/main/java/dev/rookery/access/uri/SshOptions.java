package dev.rookery.access.uri;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SSH login that a tunnel URI asks for. What is null is left to the SSH configuration.
 *
 * @param host a name, an address, or an alias of that configuration
 */
public record SshOptions(
        String host,
        @Nullable Integer port,
        @Nullable String user,
        @Nullable String identityFile,
        @Nullable String configFile) {
    public static final String HOST = "ssh-host";
    public static final String PORT = "ssh-port";
    public static final String USER = "ssh-user";
    public static final String IDENTITY_FILE = "ssh-identity-file";
    public static final String CONFIG_FILE = "ssh-config-file";
    static final String SUFFIX = "+ssh";
    static final List<String> NAMES = List.of(HOST, PORT, USER, IDENTITY_FILE, CONFIG_FILE);

    public static SshOptions of(ConnectionUri uri) {
        Map<String, String> options = uri.options();
        return new SshOptions(
                options.getOrDefault(HOST, ((Address.Tcp) uri.address()).host()),
                uri.option(PORT).map(Integer::valueOf).orElse(null),
                options.get(USER),
                options.get(IDENTITY_FILE),
                options.get(CONFIG_FILE));
    }

    /** The database's address as the SSH host sees it. Without ssh-host, the two are one machine. */
    public static Address.Tcp destination(ConnectionUri uri) {
        Address.Tcp named = (Address.Tcp) uri.address();
        return uri.option(HOST).isPresent() ? named : new Address.Tcp("127.0.0.1", named.port());
    }

    static void check(ConnectionUri uri) {
        if (!(uri.address() instanceof Address.Tcp)) {
            throw TypedUri.invalid("an SSH tunnel leads to one host and port, not to a file, a socket or a cluster");
        }
        if (!uri.option(HOST).orElse("h").matches("\\w[\\w.-]*|[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*")) {
            throw TypedUri.invalid("the SSH host must be a bare name or address; its user and port are given apart");
        }
        String port = uri.option(PORT).orElse("22");
        if (!port.matches("[1-9]\\d{0,4}") || Integer.parseInt(port) > 65_535) {
            throw TypedUri.invalid("the SSH port must be from 1 to 65535");
        }
    }
}
