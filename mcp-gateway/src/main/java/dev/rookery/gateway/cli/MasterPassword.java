package dev.rookery.gateway.cli;

import dev.rookery.access.Credentials;
import dev.rookery.access.DataKey;
import dev.rookery.access.Home;
import dev.rookery.access.OsStore;
import dev.rookery.access.Secret;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.PrintWriter;
import java.util.Optional;

/** What a person does with the master password. Only here is it ever asked for; the server never comes here. */
record MasterPassword(Home home, Optional<Terminal> terminal) {
    private static final int MOST_TRIES = 3;

    static MasterPassword of(Home home) {
        return new MasterPassword(home, Terminal.attached());
    }

    /** Does nothing in a home without one. A typed answer is saved to the OS credential store. */
    void unlock() {
        DataKey key = new DataKey(home);
        try {
            key.requireUnlocked();
        } catch (RookeryException e) {
            // A wrong variable would go on outranking whatever is typed.
            if (e.code() != ErrorCode.LOCKED
                    || terminal.isEmpty()
                    || fromVariable().isPresent()) {
                throw e;
            }
            for (int tries = 1; ; tries++) {
                Secret typed = terminal.get().secret(tries == 1 ? "Master password" : "That is wrong. Master password");
                if (key.unlock(typed)) {
                    save(typed, terminal.get());
                    return;
                }
                if (tries == MOST_TRIES) {
                    throw new RookeryException(ErrorCode.LOCKED, "The master password is wrong.", "Try again.", e);
                }
            }
        }
    }

    /** Sets or changes it: to {@code given}, else to what is typed twice, else to the variable in a home without one. */
    void set(Optional<Secret> given, PrintWriter out) {
        DataKey key = new DataKey(home);
        unlock();
        Optional<Secret> piped = given.or(() -> fromVariable().filter(any -> !key.hasMasterPassword()));
        Usage.require(
                piped.isPresent() || terminal.isPresent(),
                "No new master password was given.",
                "Run this at a terminal, or use --passwordStdin or --passwordEnv=NAME.");
        Secret chosen = piped.orElseGet(() -> typedTwice(terminal.orElseThrow()));
        Usage.require(!chosen.reveal().isEmpty(), "The master password is empty.", "Choose another. Nothing changed.");
        Usage.require(
                !chosen.reveal().contains("\uFFFD"),
                "The master password is not valid UTF-8, so it could not be given again.",
                "Choose another. Nothing changed.");
        key.protect(chosen);
        out.println("The stored secrets are now under the master password. It cannot be recovered if it is lost");
        if (piped.isEmpty()) {
            save(chosen, terminal.orElseThrow());
        }
        if (fromVariable().filter(old -> !old.equals(chosen)).isPresent()) {
            out.println(Credentials.MASTER_PASSWORD + " holds another password. Change it wherever it is set");
        } else if (piped.isPresent()) {
            out.println("It was not saved in the OS credential store. The server needs " + Credentials.MASTER_PASSWORD
                    + ", or `rookery unlock` at a terminal");
        }
    }

    void remove(PrintWriter out) {
        DataKey key = new DataKey(home);
        Usage.require(key.hasMasterPassword(), "This home has no master password.", "Nothing changed.");
        unlock();
        key.unprotect();
        out.println("Removed the master password"
                + (new OsStore(home).forget() ? ", also from the OS credential store" : ""));
    }

    private void save(Secret password, Terminal at) {
        at.say(
                new OsStore(home).save(password)
                        ? "Saved it in the OS credential store."
                        : "No OS credential store took it, so the server needs " + Credentials.MASTER_PASSWORD + ".");
    }

    private static Secret typedTwice(Terminal at) {
        Secret first = at.secret("New master password");
        Usage.require(first.equals(at.secret("Once more")), "The two differ.", "Nothing changed.");
        return first;
    }

    private static Optional<Secret> fromVariable() {
        return Credentials.of(System.getenv()).get(Credentials.MASTER_PASSWORD);
    }
}
