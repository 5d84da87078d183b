package dev.rookery.engines.mariadb.wire;

import java.util.Map;

/**
 * How a command ended.
 *
 * @param changedVariables the new values of the tracked system variables that it changed
 */
public record Reply(long affectedRows, int warningCount, Map<String, String> changedVariables) {}
