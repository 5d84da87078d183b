package dev.rookery.engines.catalog;

import com.fasterxml.jackson.annotation.JsonProperty;

/** One schema of a database. */
public record SchemaInfo(String schemaName, Kind schemaType, String schemaComment) {
    public enum Kind {
        @JsonProperty("System Information Schema")
        INFORMATION,
        @JsonProperty("System Schema")
        SYSTEM,
        @JsonProperty("User Schema")
        USER
    }
}
