package dev.rookery.rehearsal.clone;

import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.SchemaObject;

/** A column of a table. */
record Place(SchemaObject table, Column column) {
    Place(Table table, Column column) {
        this(table.id(), column);
    }

    @Override
    public String toString() {
        return table.schema() + "." + table.name() + "." + column.name();
    }
}
