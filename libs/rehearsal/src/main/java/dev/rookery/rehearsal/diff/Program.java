package dev.rookery.rehearsal.diff;

import static java.util.stream.Collectors.joining;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A view, sequence, routine, trigger or event.
 *
 * @param head what stands between CREATE and the definer
 * @param definer the whole clause, or empty
 * @param body all after the definer, without the schema's own name
 * @param written the same, as shown
 * @param settings the session variables that it must be created under
 * @param slot of a trigger: its table, then when it fires; else empty
 * @param start of an event
 */
record Program(
        ObjectKind kind,
        String name,
        String head,
        String definer,
        Tokens body,
        Tokens written,
        Map<String, String> settings,
        List<String> slot,
        @Nullable Start start) {
    /**
     * When an event first runs.
     *
     * @param delay seconds after its creation
     */
    record Start(String time, long delay) {
        /** Given none, the server writes down the moment of creation. */
        boolean isImplicit() {
            return Math.abs(delay) <= 1;
        }

        boolean meets(Start wanted) {
            return wanted.isImplicit() || time.equals(wanted.time) || Math.abs(delay - wanted.delay) <= 1;
        }
    }

    static Program of(
            SchemaObject id,
            Tokens shown,
            Map<String, String> shownSettings,
            Set<String> objects,
            @Nullable Start start) {
        int keyword =
                shown.find(1, id.kind().isPackage() ? "PACKAGE" : id.kind().keyword());
        int definerAt = shown.find(1, "DEFINER");
        boolean defined = definerAt > 0 && definerAt < keyword && shown.type(definerAt + 1) == TokenType.EQUAL;
        boolean hosted = defined && shown.type(definerAt + 3) == TokenType.AT_NAME;
        String definer = !defined
                ? ""
                : "DEFINER=" + Names.quote(shown.name(definerAt + 2))
                        + (hosted
                                ? "@"
                                        + Names.quote(Tokens.of(shown.name(definerAt + 3)
                                                        .substring(1))
                                                .name(0))
                                : "");
        Tokens written = shown.part(!defined ? 1 : hosted ? definerAt + 4 : definerAt + 3, shown.size());
        List<String> slot = List.of();
        if (id.kind() == ObjectKind.TRIGGER) {
            Tokens trigger = shown.part(keyword, shown.size());
            slot = slotOf(trigger);
            written = plainTrigger(id, trigger, slot);
        } else if (id.kind() == ObjectKind.SEQUENCE) {
            written = written.replace(0, 4, "SEQUENCE");
        }
        Map<String, String> settings = new TreeMap<>(shownSettings);
        settings.keySet().retainAll(Set.of("sql_mode", "time_zone"));
        return new Program(
                id.kind(),
                id.name(),
                id.kind() == ObjectKind.VIEW ? Spelling.text(shown, 1, definerAt) : "",
                definer,
                Spelling.unqualified(written, id.schema(), objects),
                written,
                settings,
                slot,
                start);
    }

    String key() {
        return keyOf(kind, name);
    }

    static String keyOf(ObjectKind kind, String name) {
        return kind + " " + (kind.isRoutine() || kind == ObjectKind.EVENT ? Spelling.fold(name) : name);
    }

    /** The definer belongs to a server's accounts, not to the schema, so it is not compared. */
    boolean meets(Program wanted) {
        return head.equals(wanted.head)
                && behaviour().equals(wanted.behaviour())
                && (start == null || wanted.start == null || start.meets(wanted.start))
                && (Spelling.same(timeless(body), wanted.timeless(wanted.body))
                        || Spelling.same(timeless(written), wanted.timeless(wanted.written)));
    }

    /** Drivers add IGNORE_SPACE to each session, and it changes nothing in a program that parses without it. */
    List<String> behaviour() {
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + "="
                        + Stream.of(setting.getValue().split(","))
                                .filter(mode -> !mode.equals("IGNORE_SPACE"))
                                .collect(joining(",")))
                .toList();
    }

    String create(boolean replace, String withDefiner) {
        int starts = body.find(0, "STARTS");
        boolean implicit = start != null && start.isImplicit() && starts > 0 && starts < body.find(0, "DO");
        return Stream.of(
                        replace ? "CREATE OR REPLACE" : "CREATE",
                        head,
                        withDefiner,
                        (implicit ? body.replace(starts, starts + 2, "") : body).toString())
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }

    private Tokens timeless(Tokens text) {
        int time =
                start == null ? -1 : text.find(0, "SCHEDULE", "AT") >= 0 ? text.find(0, "AT") : text.find(0, "STARTS");
        return time < 0 ? text : text.replace(time + 1, time + 2, "");
    }

    private static List<String> slotOf(Tokens trigger) {
        int each = trigger.find(0, "FOR", "EACH", "ROW");
        int on = trigger.find(0, "ON");
        int timing = on;
        while (timing > 0 && !trigger.is(timing, "BEFORE") && !trigger.is(timing, "AFTER")) {
            timing--;
        }
        return List.of(
                trigger.name(each - 1),
                IntStream.range(timing, on)
                        .mapToObj(i -> trigger.type(i) == TokenType.WORD
                                ? trigger.name(i).toUpperCase(Locale.ROOT)
                                : Spelling.text(trigger, i, i + 1))
                        .collect(joining(" ")));
    }

    /** A server keeps a trigger's first line as it was typed. */
    private static Tokens plainTrigger(SchemaObject id, Tokens trigger, List<String> slot) {
        int end = trigger.find(0, "FOR", "EACH", "ROW") + 3;
        boolean placed = trigger.is(end, "FOLLOWS") || trigger.is(end, "PRECEDES");
        return trigger.replace(
                0,
                placed ? end + 2 : end,
                "TRIGGER %s %s ON %s FOR EACH ROW"
                        .formatted(Names.quote(id.name()), slot.getLast(), Names.quote(slot.getFirst())));
    }
}
