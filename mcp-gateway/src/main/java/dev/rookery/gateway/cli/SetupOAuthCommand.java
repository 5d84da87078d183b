package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.OAuthSettings;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.gateway.tenant.Issuer;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What a run leaves out stays as it was. */
@Command(description = "Lets tenants sign in through an OpenID Connect issuer. Without flags, it shows the setting.")
final class SetupOAuthCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Option(names = "--issuer", paramLabel = "URL", description = "The issuer, exactly as its tokens name it.")
    private @Nullable String issuer;

    @Option(names = "--publicUrl", paramLabel = "URL", description = "Where clients reach /mcp: the tokens' audience.")
    private @Nullable String publicUrl;

    @Option(names = "--clientIds", paramLabel = "IDS", description = "Takes only these clients' tokens. Empty: any.")
    private @Nullable String clientIds;

    @Option(
            names = "--provision",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Adds a user for a token with the role mcp-user. Default: true.")
    private @Nullable Boolean provision;

    @Option(names = "--noVerify", description = "Does not fetch the issuer's keys first.")
    private boolean noVerify;

    @Option(names = "--remove", description = "Turns OAuth off. API keys go on working.")
    private boolean remove;

    @Option(
            names = "--revokeTokens",
            paramLabel = "USER",
            split = ",",
            description = "Voids the tokens that were issued to these users so far.")
    private List<String> toRevoke = new ArrayList<>();

    @Override
    public void run() {
        boolean changes = issuer != null || publicUrl != null || clientIds != null || provision != null;
        Usage.require(!(changes && remove), "--remove cannot go with a new setting.", "Run them one after the other.");
        Home home = Home.fromEnvironment();
        SettingsStore store = new SettingsStore(home);
        PrintWriter out = spec.commandLine().getOut();
        if (remove) {
            store.setOAuth(null, store.get().publicUrl());
        } else if (changes) {
            change(store);
        }
        UserStore users = new UserStore(home);
        for (String typed : toRevoke) {
            User user = users.get().named(typed);
            users.revokeTokens(user.id());
            out.println("Revoked the tokens issued to " + user + " so far");
        }
        if (changes || remove || toRevoke.isEmpty()) {
            show(store.get(), out);
        }
    }

    private void change(SettingsStore store) {
        Settings stored = store.get();
        OAuthSettings before = stored.oauth();
        String newIssuer = issuer != null ? issuer.strip() : before == null ? "" : before.issuer();
        String url = publicUrl != null ? publicUrl.strip() : requireNonNullElse(stored.publicUrl(), "");
        Usage.require(!newIssuer.isEmpty() && !url.isEmpty(), "OAuth needs --issuer and --publicUrl.", "Give both.");
        Usage.requireSafeUrl("--issuer", newIssuer);
        Usage.requireSafeUrl("--publicUrl", url);
        if (issuer != null && !noVerify) {
            try {
                Issuer.requireKeys(newIssuer);
            } catch (RookeryException e) {
                throw new RookeryException(
                        ErrorCode.UNAVAILABLE,
                        e.failure().problem(),
                        "Nothing was stored. Correct --issuer, or pass --noVerify to store it untested.",
                        e);
            }
        }
        List<String> clients = clientIds != null
                ? Stream.of(clientIds.split(","))
                        .map(String::strip)
                        .filter(id -> !id.isEmpty())
                        .toList()
                : before == null ? List.of() : before.clientIds();
        store.setOAuth(
                new OAuthSettings(
                        newIssuer, clients, requireNonNullElse(provision, before == null || before.provision())),
                url);
    }

    private static void show(Settings settings, PrintWriter out) {
        OAuthSettings oauth = settings.oauth();
        if (oauth == null) {
            out.println("OAuth is off. --issuer and --publicUrl turn it on.");
            return;
        }
        out.println("Issuer: " + oauth.issuer());
        out.println("Public URL, which a token's audience must hold: " + settings.publicUrl());
        out.println("Clients: " + (oauth.clientIds().isEmpty() ? "any" : String.join(", ", oauth.clientIds())));
        out.println("New users: "
                + (oauth.provision() ? "added for tokens with the role " + OAuthSettings.ROLE : "only by setup"));
        if (!settings.multiTenant()) {
            out.println("It takes effect after `rookery setup --multiTenant=true`.");
        }
    }
}
