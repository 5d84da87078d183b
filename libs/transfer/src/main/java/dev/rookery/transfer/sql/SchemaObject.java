package dev.rookery.transfer.sql;

import java.util.Locale;

public record SchemaObject(ObjectKind kind, String schema, String name) {
    public String quoted() {
        return Names.quote(schema, name);
    }

    /** Equal for two objects that one server cannot hold together. */
    public SchemaObject slot() {
        if (kind.isTableLike()) {
            return new SchemaObject(ObjectKind.TABLE, schema, name);
        }
        return kind == ObjectKind.TRIGGER ? this : new SchemaObject(kind, schema, name.toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return kind.label() + " " + quoted();
    }
}
