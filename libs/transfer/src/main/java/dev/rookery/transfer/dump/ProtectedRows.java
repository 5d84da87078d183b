package dev.rookery.transfer.dump;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.masking.Masking;
import dev.rookery.masking.value.Refusals;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.sql.Names;
import java.util.List;
import java.util.stream.Stream;

/** A dump or copy takes rows as they are, so on a masked connection it may take none with a protected column. */
final class ProtectedRows {
    private ProtectedRows() {}

    static void refuse(Endpoint from, Inventory inventory, DumpOptions options) {
        if (from.mask().isEmpty() || !(options.data() || options.checksum())) {
            return;
        }
        List<String> found = inventory.tables().stream()
                .flatMap(table -> table.columns().stream()
                        .filter(column -> Masking.protects(
                                from.mask(), table.id().schema(), table.id().name(), column.name()))
                        .map(column -> table.id().quoted() + "." + column.quoted()))
                .toList();
        if (!found.isEmpty()) {
            throw Refusals.of(
                    "the rows would be taken as they are, and these columns are protected: " + Names.list(found),
                    "Take only the definitions (ddlOnly), leave those tables out (excludeTables), or use util.export_table, which masks.");
        }
        // Reading definitions leaves a session in any of the dump's schemas.
        List<String> defaults = Stream.concat(
                        Stream.of(""), inventory.schemas().stream().map(Inventory.Schema::name))
                .toList();
        options.where()
                .forEach((table, condition) -> Masking.requireClear(
                        from,
                        defaults,
                        "SELECT 1 FROM %s WHERE (%s)"
                                .formatted(Names.quote(table.getFirst(), table.getLast()), condition)));
    }
}
