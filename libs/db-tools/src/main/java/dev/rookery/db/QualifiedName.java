package dev.rookery.db;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.catalog.Catalog;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An object that a call names, once its schema is known. */
record QualifiedName(String schema, String name) {
    /** The schema that was given, or else the connection's. */
    static String schema(@Nullable String given, Catalog catalog) {
        return given != null
                ? given
                : catalog.currentSchema()
                        .orElseThrow(() -> new RookeryException(
                                ErrorCode.INVALID_ARGUMENT,
                                "`schema_name` is missing, and the connection has no default.",
                                "db.list_schemas shows the schemas."));
    }

    /** The readings of a name, likeliest first: as it is, and as {@code schema.name}. */
    static List<QualifiedName> readings(@Nullable String schema, String name, Catalog catalog) {
        List<QualifiedName> readings = new ArrayList<>();
        int dot = name.indexOf('.');
        if (schema != null || dot < 0 || catalog.currentSchema().isPresent()) {
            readings.add(new QualifiedName(schema(schema, catalog), name));
        }
        if (dot > 0 && (schema == null || schema.equals(name.substring(0, dot)))) {
            readings.add(new QualifiedName(name.substring(0, dot), name.substring(dot + 1)));
        }
        return readings;
    }

    RookeryException missing(String type) {
        return new RookeryException(
                ErrorCode.NOT_FOUND,
                "There is no %s `%.256s`%s."
                        .formatted(type, name, schema.isEmpty() ? "" : " in the schema `%.256s`".formatted(schema)),
                "db.list_objects shows the objects of each type.");
    }
}
