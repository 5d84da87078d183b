package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.MaskRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that give a connection its mask rules. */
final class MaskFlags {
    @Option(
            names = "--mask",
            arity = "0..1",
            fallbackValue = "default",
            paramLabel = "RULES",
            description = "Protects these columns, such as email,users.name,*token*. Also: default, none.")
    private @Nullable String rules;

    @Option(
            names = "--maskStrict",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "A protected column may not be compared with a value.")
    private @Nullable Boolean strict;

    boolean anyGiven() {
        return rules != null || strict != null;
    }

    /** Null if the flags leave the stored ones alone. */
    @Nullable
    MaskRules rules(MaskRules stored, Consumer<String> warn) {
        if (rules != null) {
            return read(rules, stored, warn).withStrict(requireNonNullElse(strict, stored.strict()));
        }
        Usage.require(strict == null || !stored.isEmpty(), "--maskStrict goes with --mask.", "Add --mask.");
        return strict == null ? null : stored.withStrict(strict);
    }

    /** A typed list, which takes the place of the stored one. */
    static MaskRules read(String rules, MaskRules stored, Consumer<String> warn) {
        List<String> entries = new ArrayList<>();
        for (String entry : rules.equals("none") ? new String[0] : rules.split(",", -1)) {
            if (entry.strip().equals("default")) {
                entries.addAll(MaskRules.DEFAULT.entries());
            } else {
                entries.add(entry);
            }
        }
        MaskRules mask = MaskRules.of(entries, stored.strict());
        Usage.require(
                rules.equals("none") || !mask.isEmpty(), "--mask names no column.", "Name one, or pass --mask=none.");
        MaskRules.warnings(entries).forEach(warn);
        List<String> dropped = new ArrayList<>(stored.entries());
        dropped.removeAll(mask.entries());
        if (!dropped.isEmpty()) {
            warn.accept("The new mask rules leave out " + String.join(", ", dropped));
        }
        return mask;
    }
}
