package dev.rookery.gateway.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.masking.Masking;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Logs in to every connection, all at once, so that silent servers do not add up. */
final class ConnectionChecks {
    private static final int PATIENCE_SECONDS = 30;

    private final Home home;
    private final ProfileStore profiles;

    ConnectionChecks(Home home) {
        this.home = home;
        profiles = new ProfileStore(home);
    }

    List<Finding> run() {
        AllowList list = profiles.allowList();
        List<CompletableFuture<Finding>> logins =
                list.profiles().stream().map(this::startLogin).toList();
        List<Finding> findings = new ArrayList<>();
        logins.forEach(login -> findings.add(login.join()));
        for (AllowList.Skipped skipped : list.skipped()) {
            findings.add(Finding.failed(
                    "Connection " + skipped.name(),
                    "skipped: " + skipped.reason(),
                    "Correct it in " + home.file("connections.yaml") + "."));
        }
        if (findings.isEmpty()) {
            findings.add(Finding.note(
                    "Connections",
                    "none",
                    "Run `rookery setup --addConnection=<uri>`, or have the agent deploy a sandbox."));
        }
        return findings;
    }

    private CompletableFuture<Finding> startLogin(Profile profile) {
        String subject = "Connection " + profile.name();
        return CompletableFuture.supplyAsync(() -> login(subject, profile), Thread::startVirtualThread)
                .exceptionally(fault -> Finding.failed(
                        subject,
                        "a fault in Rookery: "
                                + requireNonNullElse(fault.getCause(), fault)
                                        .getClass()
                                        .getName(),
                        "Report it."))
                .completeOnTimeout(
                        Finding.failed(
                                subject,
                                "no answer in " + PATIENCE_SECONDS + " s",
                                "Check the server, and the network to it."),
                        PATIENCE_SECONDS,
                        TimeUnit.SECONDS);
    }

    private Finding login(String subject, Profile profile) {
        try (DatabaseSession session = Masking.open(profiles.endpoint(profile).forReading())) {
            DatabaseSession.Product product = session.product();
            return Finding.ok(
                    subject,
                    "%s %s, %s"
                            .formatted(
                                    product.engine(),
                                    product.version(),
                                    profile.readOnly() ? "read-only" : "read-write"));
        } catch (RookeryException e) {
            return profile.sandbox() != null && e.code() == ErrorCode.CONNECTION_FAILED
                    ? Finding.note(
                            subject,
                            "the sandbox takes no login: " + e.failure().problem(),
                            "Have the agent call sandbox.start, or sandbox.delete if it is done with.")
                    : Finding.failed(subject, e);
        }
    }
}
