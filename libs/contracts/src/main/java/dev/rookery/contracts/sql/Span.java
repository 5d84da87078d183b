package dev.rookery.contracts.sql;

/** From the first character of something to just after its last. */
public record Span(Position start, Position end) {}
