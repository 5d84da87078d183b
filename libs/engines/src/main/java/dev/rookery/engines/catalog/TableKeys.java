package dev.rookery.engines.catalog;

import dev.rookery.engines.catalog.ObjectDetails.Constraint;
import dev.rookery.engines.catalog.ObjectDetails.Index;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys of one table as an engine found them, and what follows from them on every engine. */
public record TableKeys(
        String primaryName,
        List<Index> indexes,
        List<ForeignKey> outgoing,
        List<ForeignKey> incoming,
        List<String> checkNames) {

    public static final TableKeys NONE = new TableKeys("", List.of(), List.of(), List.of(), List.of());

    public Set<String> primaryKey() {
        return indexes.stream()
                .filter(index -> index.name().equals(primaryName))
                .flatMap(index -> index.columns().stream())
                .collect(Collectors.toSet());
    }

    /** Whether the column alone has a unique key other than the primary one. */
    public boolean isUnique(String column) {
        return indexes.stream()
                .anyMatch(index -> index.unique()
                        && !index.name().equals(primaryName)
                        && index.columns().equals(List.of(column)));
    }

    public ObjectDetails.Table table(ObjectDetails.Basic basic, List<ObjectDetails.TableColumn> columns) {
        Set<String> primaryKey = primaryKey();
        List<Reference> references = Stream.concat(
                        outgoing.stream().map(ForeignKey::outgoing),
                        incoming.stream().map(key -> key.incoming(primaryKey)))
                .sorted(Comparator.comparingInt(Reference::position)
                        .thenComparing(reference -> reference.referenceMapping().constraint()))
                .toList();
        return new ObjectDetails.Table(basic, columns, constraints(), references, indexes);
    }

    private List<Constraint> constraints() {
        List<Constraint> constraints = new ArrayList<>();
        for (Index index : indexes) {
            if (index.unique()) {
                String type = index.name().equals(primaryName) ? "PRIMARY KEY" : "UNIQUE";
                index.columns().forEach(column -> constraints.add(new Constraint(index.name(), type, column)));
            }
        }
        for (ForeignKey key : outgoing) {
            key.columns().forEach(column -> constraints.add(new Constraint(key.name(), "FOREIGN KEY", column)));
        }
        checkNames.forEach(name -> constraints.add(new Constraint(name, "CHECK", null)));
        constraints.sort(Comparator.comparing(Constraint::constraintName, String.CASE_INSENSITIVE_ORDER));
        return constraints;
    }
}
