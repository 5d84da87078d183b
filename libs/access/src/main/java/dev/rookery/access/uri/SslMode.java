package dev.rookery.access.uri;

/** How much a connection demands of TLS, weakest first. */
public enum SslMode {
    DISABLED,
    PREFERRED,
    REQUIRED,
    VERIFY_CA,
    VERIFY_IDENTITY
}
