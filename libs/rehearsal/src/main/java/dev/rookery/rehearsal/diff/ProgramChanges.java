package dev.rookery.rehearsal.diff;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rookery.contracts.rehearsal.Difference;
import dev.rookery.engines.catalog.DependencyOrder;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What turns one schema's views, sequences, routines, triggers and events into another's. */
final class ProgramChanges {
    private static final String POSITION_LOST = "its position is dropped";

    private final Schema from;
    private final boolean keepDefiners;
    private final Map<String, Program> before;
    private final Map<String, Program> after;
    private final List<Program> dropped = new ArrayList<>();
    private final Set<String> made = new HashSet<>();

    ProgramChanges(Schema from, Schema to, boolean keepDefiners, Findings findings) {
        this.from = from;
        this.keepDefiners = keepDefiners;
        before = visible(from, to);
        after = visible(to, from);
        for (Program old : before.values()) {
            if (!after.containsKey(old.key())) {
                findings.object(
                        Difference.Change.REMOVED,
                        old.kind(),
                        tableOf(old),
                        old.name(),
                        old.kind() == ObjectKind.SEQUENCE ? POSITION_LOST : null);
                dropped.add(old);
            }
        }
        after.values().forEach(wanted -> compare(wanted, findings));
        restoreTriggerOrder(findings);
    }

    /** Before any table changes. Sequences wait, as a column's default may draw on one. */
    List<Step> drops() {
        return dropped.stream()
                .filter(program -> program.kind() != ObjectKind.SEQUENCE)
                .sorted(Comparator.comparing(Program::kind).reversed())
                // Before 11.4, MariaDB knows packages only in this mode.
                .map(program -> new Step(
                        program.kind(),
                        dropText(program),
                        program.kind().isPackage() ? Map.of("sql_mode", "ORACLE") : Map.of(),
                        List.of()))
                .toList();
    }

    List<Step> sequenceDrops() {
        return dropped.stream()
                .filter(program -> program.kind() == ObjectKind.SEQUENCE)
                .map(program -> new Step(
                        program.kind(),
                        dropText(program),
                        Map.of(),
                        List.of(Names.quote(program.name()) + ": " + POSITION_LOST)))
                .toList();
    }

    /** One that exists is altered, and so goes on counting from where it is. */
    List<Step> sequences() {
        List<Step> steps = new ArrayList<>();
        for (Program wanted : toMake(ObjectKind.SEQUENCE)) {
            Program old = before.get(wanted.key());
            if (old == null) {
                steps.add(Step.of(ObjectKind.SEQUENCE, wanted.create(false, "")));
                continue;
            }
            Tokens body = wanted.body();
            int engine = body.find(0, "ENGINE");
            steps.add(Step.of(ObjectKind.SEQUENCE, "ALTER " + Spelling.text(body, 0, engine)));
            String options = Spelling.text(body, engine, body.size());
            if (!old.body().toString().endsWith(options)) {
                steps.add(Step.of(
                        ObjectKind.SEQUENCE,
                        "ALTER TABLE %s COMMENT='' %s".formatted(Names.quote(wanted.name()), options)));
            }
        }
        return steps;
    }

    /** After the tables. A view needs its functions and the views that it reads. */
    List<Step> creations() {
        Map<String, Program> views = new LinkedHashMap<>();
        toMake(ObjectKind.VIEW).forEach(view -> views.put(view.name(), view));
        return Stream.of(
                        toMake(ObjectKind.PACKAGE),
                        toMake(ObjectKind.FUNCTION),
                        toMake(ObjectKind.PROCEDURE),
                        toMake(ObjectKind.PACKAGE_BODY),
                        viewsInOrder().stream()
                                .filter(views::containsKey)
                                .map(name -> requireNonNull(views.get(name)))
                                .toList(),
                        toMake(ObjectKind.TRIGGER),
                        toMake(ObjectKind.EVENT))
                .flatMap(List::stream)
                .map(this::creation)
                .toList();
    }

    private List<String> viewsInOrder() {
        Map<String, List<String>> sources = new LinkedHashMap<>();
        after.values().stream()
                .filter(program -> program.kind() == ObjectKind.VIEW)
                .forEach(view -> {
                    Tokens text = view.body();
                    // A column may have the name of a view. It stands after a dot or AS.
                    sources.put(
                            view.name(),
                            IntStream.range(0, text.size())
                                    .filter(i -> text.isName(i)
                                            && text.type(i - 1) != TokenType.DOT
                                            && !text.is(i - 1, "AS"))
                                    .mapToObj(text::name)
                                    .toList());
                });
        return DependencyOrder.of(sources.keySet(), name -> requireNonNull(sources.get(name)));
    }

    private Step creation(Program wanted) {
        Program old = before.get(wanted.key());
        return new Step(
                wanted.kind(),
                wanted.create(old != null && isReplaced(old), old != null && keepDefiners ? old.definer() : ""),
                wanted.settings(),
                List.of());
    }

    private void compare(Program wanted, Findings findings) {
        Program old = before.get(wanted.key());
        if (old == null) {
            findings.object(Difference.Change.ADDED, wanted.kind(), tableOf(wanted), wanted.name(), null);
            made.add(wanted.key());
        } else if (!old.meets(wanted)) {
            if (old.behaviour().equals(wanted.behaviour())) {
                findings.object(Difference.Change.CHANGED, wanted.kind(), tableOf(wanted), wanted.name(), null);
            } else {
                findings.part(
                        wanted.kind().label(),
                        tableOf(wanted),
                        wanted.name(),
                        String.join(" ", old.behaviour()),
                        String.join(" ", wanted.behaviour()),
                        null);
            }
            remake(old);
        }
        if (wanted.kind() == ObjectKind.PACKAGE && made.contains(wanted.key())) {
            made.add(Program.keyOf(ObjectKind.PACKAGE_BODY, wanted.name()));
        }
    }

    private void remake(Program old) {
        if (made.add(old.key()) && !isReplaced(old) && old.kind() != ObjectKind.SEQUENCE) {
            dropped.add(old);
        }
    }

    /** OR REPLACE keeps the grants on a routine, where a server has it. */
    private boolean isReplaced(Program old) {
        return old.kind() == ObjectKind.VIEW
                || (old.kind().isRoutine() && from.server().mariaDb());
    }

    /** A new trigger fires last among its like, so all that are to fire after one are made again too. */
    private void restoreTriggerOrder(Findings findings) {
        Map<List<String>, List<Program>> oldSlots = triggers(before);
        triggers(after).forEach((slot, wanted) -> {
            List<String> old = oldSlots.getOrDefault(slot, List.of()).stream()
                    .map(Program::key)
                    .filter(key -> after.containsKey(key) && !made.contains(key))
                    .toList();
            if (!old.equals(
                    wanted.stream().map(Program::key).filter(old::contains).toList())) {
                findings.part(
                        "trigger order",
                        slot.getFirst(),
                        slot.getLast(),
                        names(requireNonNull(oldSlots.get(slot))),
                        names(wanted),
                        null);
            }
            int inPlace = 0;
            while (inPlace < old.size()
                    && old.get(inPlace).equals(wanted.get(inPlace).key())) {
                inPlace++;
            }
            old.subList(inPlace, old.size()).forEach(key -> remake(requireNonNull(before.get(key))));
        });
    }

    private List<Program> toMake(ObjectKind kind) {
        return after.values().stream()
                .filter(program -> program.kind() == kind && made.contains(program.key()))
                .toList();
    }

    private static Map<List<String>, List<Program>> triggers(Map<String, Program> programs) {
        return programs.values().stream()
                .filter(program -> program.kind() == ObjectKind.TRIGGER)
                .collect(Collectors.groupingBy(Program::slot, LinkedHashMap::new, Collectors.toList()));
    }

    private static Map<String, Program> visible(Schema schema, Schema other) {
        Map<String, Program> programs = new LinkedHashMap<>(schema.programs());
        programs.values().removeIf(program -> other.hidden().contains(program.kind()));
        return programs;
    }

    private static String names(List<Program> programs) {
        return programs.stream().map(Program::name).collect(joining(", "));
    }

    private static String dropText(Program program) {
        return "DROP " + program.kind().keyword() + " " + Names.quote(program.name());
    }

    private static @Nullable String tableOf(Program program) {
        return program.slot().isEmpty() ? null : program.slot().getFirst();
    }
}
