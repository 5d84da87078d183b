package dev.rookery.tools;

import java.util.function.BooleanSupplier;

/**
 * Who is calling.
 *
 * @param client what the cap on open connections counts by: the MCP session, where there is one
 * @param address for the log
 * @param sole no other client can reach this gateway, as on stdio
 * @param present false once the client has said that it has left
 */
public record Caller(String client, String address, boolean sole, BooleanSupplier present) {
    public static final Caller STDIO = new Caller("stdio", "stdio", true, () -> true);
}
