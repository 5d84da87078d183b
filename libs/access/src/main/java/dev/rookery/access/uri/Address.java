package dev.rookery.access.uri;

import java.util.List;
import java.util.stream.Collectors;

/** Where a database is. Each prints as it stands in a URI. */
public sealed interface Address {
    /** The host is in lower case; an IPv6 one has no brackets. */
    record Tcp(String host, int port) implements Address {
        @Override
        public String toString() {
            return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
        }
    }

    /** Two or more servers of one cluster. */
    record Hosts(List<Tcp> hosts) implements Address {
        @Override
        public String toString() {
            return hosts.stream().map(Tcp::toString).collect(Collectors.joining(","));
        }
    }

    /** A name whose DNS records list the servers. */
    record ServiceName(String name) implements Address {
        @Override
        public String toString() {
            return name;
        }
    }

    record UnixSocket(String path) implements Address {
        @Override
        public String toString() {
            return PercentCoding.encode(path);
        }
    }

    record LocalFile(String path) implements Address {
        @Override
        public String toString() {
            return PercentCoding.encode(path).replace("%2F", "/");
        }
    }
}
