package dev.rookery.schema.trial;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.rehearsal.Likeness;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Progress;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.rehearsal.clone.Cloner;
import dev.rookery.rehearsal.diff.Schema;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.rehearsal.trial.ScriptTrial;
import dev.rookery.sql.script.Script;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.dump.Blueprint;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A sandbox for the length of one call. It is deployed when it is first needed, and goes with all its data. */
final class Scratch implements AutoCloseable {
    private final Lender lender;
    private final Call call;
    private final @Nullable Likeness like;
    private final long bytes;
    private final String id = Call.newId();
    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final AtomicLong steps = new AtomicLong();
    private boolean asked;
    private SandboxApi.@Nullable Deployed sandbox;
    private List<Account> firstAccounts = List.of();

    /** Where sandboxes come from. */
    record Lender(Function<Call, SandboxApi> sandboxes, ProfileStore profiles) {}

    /** @param like null for the server on PATH */
    Scratch(Lender lender, @Nullable Likeness like, long bytes, Call call) {
        this.lender = lender;
        this.like = like;
        this.bytes = bytes;
        this.call = call;
    }

    Endpoint root() {
        return Visit.endpoint(lender.profiles(), ConnectionRef.named(sandbox().uri()));
    }

    String server() {
        return sandbox().vendor() + " " + sandbox().version();
    }

    ServerVersion version() {
        return ServerVersion.parse(sandbox().version() + "-" + sandbox().vendor());
    }

    List<String> warnings() {
        return warnings.stream().distinct().toList();
    }

    <T> T visit(Function<Crew, T> work) {
        return Visit.to(root(), call.cancellation(), work);
    }

    Schema read(String name) {
        return visit(crew -> Schema.read(crew, name));
    }

    Cloner.Result fill(Cloner cloner) {
        Monitor monitor = new Monitor() {
            @Override
            public void message(MessageLevel level, String text) {
                if (level == MessageLevel.WARNING) {
                    warnings.add(text);
                }
            }

            @Override
            public void begin(Stage stage) {
                tell("Cloning: " + stage.name());
            }
        };
        return cloner.into(root(), monitor, call.cancellation());
    }

    /** Returns the report of the statement that failed, if one did. */
    Optional<StatementReport> run(Script script, String schema, Duration limit, Consumer<StatementReport> reports) {
        return ScriptTrial.run(root().inDatabase(schema), script, limit, call.cancellation(), report -> {
            tell("Line " + report.line());
            reports.accept(report);
        });
    }

    /** Leaves it as it was deployed: without schemas, and without the accounts that a script made. */
    void clear() {
        visit(crew -> {
            Session session = crew.lead();
            session.execute("SET foreign_key_checks = 0");
            Blueprint.userSchemas(session).forEach(name -> session.execute("DROP DATABASE " + Names.quote(name)));
            List<Account> accounts = new Catalog(session).accounts();
            firstAccounts = firstAccounts.isEmpty() ? accounts : firstAccounts;
            accounts.stream()
                    .filter(account -> !firstAccounts.contains(account) && !account.equals(Account.PUBLIC))
                    .forEach(account -> Target.drop(session, account));
            return session;
        });
    }

    /** Also after a cancel, and after a deploy whose answer never came. */
    @Override
    public void close() {
        if (asked) {
            lender.sandboxes()
                    .apply(new Call(call.requestId(), call.searchPath(), new Cancellation(), progress -> {}))
                    .discard(new SandboxApi.Discard(id));
        }
    }

    private void tell(String text) {
        call.progress().accept(new Progress(steps.incrementAndGet(), null, text));
    }

    private SandboxApi.Deployed sandbox() {
        if (sandbox == null) {
            asked = true;
            tell("Deploying a sandbox");
            sandbox = lender.sandboxes().apply(call).lend(new SandboxApi.Lend(id, like, bytes));
        }
        return sandbox;
    }
}
