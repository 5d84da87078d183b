package dev.rookery.gateway.cli;

import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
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

    @Option(names = "--maskStrict", description = "With --mask: a protected column may not be compared with a value.")
    private boolean strict;

    boolean anyGiven() {
        return rules != null || strict;
    }

    /** Rules on a development connection would do nothing, so unless it is for staging it becomes one for production. */
    ProfileChange appliedTo(ProfileChange change, ProfileStore store, Consumer<String> warn) {
        Usage.require(rules != null || !strict, "--maskStrict goes with --mask.", "Add --mask.");
        if (rules == null) {
            return change;
        }
        List<String> entries = new ArrayList<>();
        for (String entry : rules.equals("none") ? new String[0] : rules.split(",", -1)) {
            if (entry.strip().equals("default")) {
                entries.addAll(MaskRules.DEFAULT.columns());
                entries.addAll(MaskRules.DEFAULT.patterns());
            } else {
                entries.add(entry);
            }
        }
        MaskRules mask = MaskRules.of(entries, strict);
        Usage.require(
                rules.equals("none") || !mask.isEmpty(), "--mask names no column.", "Name one, or pass --mask=none.");
        Usage.require(
                mask.isEmpty() || change.env() != Environment.DEVELOPMENT,
                "A development connection is never masked.",
                "Pass --env=staging or --env=production, or leave --mask out.");
        MaskRules.warnings(entries).forEach(warn);
        boolean staging = store.allowList().profiles().stream()
                .anyMatch(stored -> stored.uri().equals(change.uri()) && stored.env() == Environment.STAGING);
        Environment env = change.env() != null || mask.isEmpty() || staging ? change.env() : Environment.PRODUCTION;
        return new ProfileChange(change.uri(), change.password(), change.name(), env, change.readOnly(), mask);
    }
}
