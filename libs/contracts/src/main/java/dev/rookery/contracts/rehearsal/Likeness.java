package dev.rookery.contracts.rehearsal;

import java.util.List;

/**
 * What a sandbox needs to behave like a server.
 *
 * @param version its {@code @@version}
 * @param options as for sandbox.deploy
 */
public record Likeness(String version, List<String> options) {}
