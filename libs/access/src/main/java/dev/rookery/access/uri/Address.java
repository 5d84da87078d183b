package dev.rookery.access.uri;

/** Where a database is. */
public sealed interface Address {
    /** The host is in lower case; an IPv6 one has no brackets. */
    record Tcp(String host, int port) implements Address {}

    record UnixSocket(String path) implements Address {}

    record LocalFile(String path) implements Address {}
}
