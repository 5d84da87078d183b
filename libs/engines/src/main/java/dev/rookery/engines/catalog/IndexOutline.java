package dev.rookery.engines.catalog;

/** An index, and the table that has it. */
public record IndexOutline(String table, ObjectDetails.Index index) {}
