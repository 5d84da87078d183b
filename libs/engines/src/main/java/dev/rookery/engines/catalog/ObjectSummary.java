package dev.rookery.engines.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** A line of a listing: tables and views have a comment, sequences a data type. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ObjectSummary(
        String name, @Nullable String comment, @Nullable String datatype) {}
