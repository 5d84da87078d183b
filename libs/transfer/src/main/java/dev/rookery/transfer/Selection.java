package dev.rookery.transfer;

import java.util.List;

/** What a dump or copy starts from, before its filters. */
public sealed interface Selection {
    record Instance() implements Selection {}

    record Schemas(List<String> names) implements Selection {}

    /** @param names tables, views and sequences; empty for all of them */
    record Tables(String schema, List<String> names) implements Selection {}
}
