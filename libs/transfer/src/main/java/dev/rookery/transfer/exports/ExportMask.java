package dev.rookery.transfer.exports;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.Masking;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.NamedTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** What masking makes of one export. On a connection without rules every column is clear. */
record ExportMask(Map<String, Taint> taints, Optional<Taint> touched) {
    /** @param rows the FROM and WHERE clauses */
    static ExportMask of(Endpoint from, NamedTable source, String rows) {
        if (from.mask().isEmpty()) {
            return new ExportMask(Map.of(), Optional.empty());
        }
        List<Column> columns = source.columns();
        Masking.Reading reading = Masking.follow(
                from, columns.stream().map(Column::quoted).collect(Collectors.joining(",", "SELECT ", " " + rows)));
        Map<String, Taint> taints = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            taints.put(columns.get(i).name(), reading.columns().get(i));
        }
        return new ExportMask(taints, reading.touched());
    }

    Taint of(Column column) {
        return taints.getOrDefault(column.name(), Taint.CLEAR);
    }

    <T> T withholdingErrors(Supplier<T> work) {
        try {
            return work.get();
        } catch (RookeryException e) {
            throw touched.map(taint -> Refusals.withheld(e, taint.cause())).orElse(e);
        }
    }
}
