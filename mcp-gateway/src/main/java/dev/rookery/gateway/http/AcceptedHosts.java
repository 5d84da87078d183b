package dev.rookery.gateway.http;

import io.modelcontextprotocol.server.transport.DefaultServerTransportSecurityValidator;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.logging.Logger;

/** The names under which this server may be addressed, which is what stops a web page from reaching it by DNS rebinding. */
final class AcceptedHosts {
    private static final List<String> LOOPBACK = List.of("127.0.0.1", "localhost", "[::1]");

    private AcceptedHosts() {}

    /** Takes header values in lower case. */
    static ServerHttpHeaderValidator validator(HttpSettings settings, InetAddress bound, int port) {
        DefaultServerTransportSecurityValidator.Builder rules = DefaultServerTransportSecurityValidator.builder();
        for (String name : own(settings.host(), bound)) {
            accept(rules, name).allowedHost(name + ":" + port);
        }
        for (String listed : settings.allowedHosts()) {
            String name = listed.toLowerCase(Locale.ROOT);
            String bare = name.replaceFirst(":\\d+$", "");
            // A proxy or a container's port mapping stands in front, so the port may be any.
            accept(rules, bare).allowedHost(bare.equals(name) ? name + ":*" : name);
        }
        return rules.build();
    }

    static String inUrl(String host) {
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host).toLowerCase(Locale.ROOT);
    }

    private static DefaultServerTransportSecurityValidator.Builder accept(
            DefaultServerTransportSecurityValidator.Builder rules, String name) {
        return rules.allowedHost(name).allowedOrigin("http://" + name + ":*").allowedOrigin("https://" + name + ":*");
    }

    private static Set<String> own(String host, InetAddress bound) {
        Set<String> names = new LinkedHashSet<>();
        if (bound.isLoopbackAddress() || bound.isAnyLocalAddress()) {
            names.addAll(LOOPBACK);
        }
        if (!bound.isAnyLocalAddress()) {
            names.add(inUrl(host));
            return names;
        }
        try {
            NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .map(address -> address instanceof Inet6Address
                            ? inUrl(ClientAddress.text(address))
                            : address.getHostAddress())
                    .forEach(names::add);
            names.add(inUrl(InetAddress.getLocalHost().getHostName()));
            names.add(inUrl(InetAddress.getLocalHost().getCanonicalHostName()));
        } catch (IOException e) {
            Logger.getLogger(AcceptedHosts.class.getName())
                    .warning("This machine's name is unknown; list it in --allowedHosts: " + e);
        }
        return names;
    }
}
