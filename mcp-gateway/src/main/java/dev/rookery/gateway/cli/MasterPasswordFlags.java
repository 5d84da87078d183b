package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of {@code setup} for the master password, which is the whole home's. */
final class MasterPasswordFlags {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec setup;

    @Option(
            names = "--masterPassword",
            description = "Sets or changes the password that protects all stored secrets. It takes no value.")
    private boolean set;

    @Option(names = "--removeMasterPassword", description = "Goes back to a key file that needs no password.")
    private boolean remove;

    /** Whether one of them was given, and so has been carried out. */
    boolean apply(PasswordFlags passwords) {
        if (!set && !remove) {
            return false;
        }
        // The password flags would otherwise have two meanings.
        String allowed = set
                ? "--(masterPassword|passwordEnv|passwordStdin|nonInteractive)"
                : "--(removeMasterPassword|nonInteractive)";
        Usage.require(
                setup.commandLine().getParseResult().matchedOptions().stream()
                        .allMatch(option -> option.longestName().matches(allowed)),
                "The master password is changed in a run of its own, and is never an argument.",
                "Leave the other flags out; --passwordEnv or --passwordStdin can give a new one.");
        MasterPassword master = new MasterPassword(Home.fromEnvironment(), passwords.terminal());
        if (set) {
            master.set(passwords.given(null), setup.commandLine().getOut());
        } else {
            master.remove(setup.commandLine().getOut());
        }
        return true;
    }
}
