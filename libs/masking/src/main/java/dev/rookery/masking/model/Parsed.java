package dev.rookery.masking.model;

import java.util.Set;

/** @param strayWords in lower case: words of the text that are in no part of the query. All should be keywords. */
public record Parsed(Query query, Set<String> strayWords) {}
