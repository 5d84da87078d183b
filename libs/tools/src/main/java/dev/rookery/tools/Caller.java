package dev.rookery.tools;

/**
 * Who is calling.
 *
 * @param client what the cap on open connections counts by: the MCP session, where there is one
 * @param address for the log
 * @param sole no other client can reach this gateway, as on stdio
 */
public record Caller(String client, String address, boolean sole) {
    public static final Caller STDIO = new Caller("stdio", "stdio", true);
}
