package dev.rookery.rehearsal.diff;

import dev.rookery.contracts.rehearsal.Difference;
import dev.rookery.contracts.rehearsal.Rename;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** What a comparison has found so far. */
final class Findings {
    private final List<Difference> differences = new ArrayList<>();
    private final List<Rename> renames = new ArrayList<>();

    List<Difference> differences() {
        return differences;
    }

    List<Rename> renames() {
        return renames;
    }

    /** A part of a table. It was added if there is no {@code from}, and removed if there is no {@code to}. */
    void part(
            String kind,
            @Nullable String table,
            String name,
            @Nullable String from,
            @Nullable String to,
            @Nullable String loss) {
        differences.add(new Difference(
                from == null
                        ? Difference.Change.ADDED
                        : to == null ? Difference.Change.REMOVED : Difference.Change.CHANGED,
                kind,
                table,
                name,
                from,
                to,
                loss));
    }

    void object(Difference.Change change, ObjectKind kind, @Nullable String table, String name, @Nullable String loss) {
        differences.add(new Difference(change, kind.label(), table, name, null, null, loss));
    }

    /** Offers each removed thing the first added one that looks like it. */
    <T> void offerRenames(List<T> removed, List<T> added, BiPredicate<T, T> alike, BiFunction<T, T, Rename> rename) {
        List<T> left = new ArrayList<>(added);
        for (T old : removed) {
            left.stream()
                    .filter(candidate -> alike.test(old, candidate))
                    .findFirst()
                    .ifPresent(match -> {
                        left.remove(match);
                        renames.add(rename.apply(old, match));
                    });
        }
    }
}
