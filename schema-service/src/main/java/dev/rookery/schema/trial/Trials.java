package dev.rookery.schema.trial;

import dev.rookery.access.Home;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.RehearsalTools;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.rehearsal.clone.Original;
import dev.rookery.rehearsal.diff.Schema;
import dev.rookery.rehearsal.diff.SchemaDiff;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.schema.project.Hop;
import dev.rookery.schema.project.Project;
import dev.rookery.schema.project.ProjectFiles;
import dev.rookery.schema.project.TrialScripts;
import dev.rookery.sql.script.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tools that compare schemas and try SQL in a sandbox. Each checks its paths before it deploys one. Thread-safe. */
public final class Trials {
    private final Home home;
    private final ProjectFiles files;
    private final Scratch.Lender lender;

    public Trials(Home home, ProjectFiles files, ProfileStore profiles, Function<Call, SandboxApi> sandboxes) {
        this.home = home;
        this.files = files;
        lender = new Scratch.Lender(sandboxes, profiles);
    }

    public RehearsalTools.Diff diff(RehearsalTools.DiffSchema request, Call call) {
        return new Comparison(lender, files, call).run(request);
    }

    public RehearsalTools.Rehearsal rehearse(RehearsalTools.Rehearse request, Call call) {
        return new Rehearser(lender, files, call).run(request);
    }

    public RehearsalTools.Draft draft(Project project, RehearsalTools.DraftUpdateScript request, Call call) {
        UpdateDraft draft = new UpdateDraft(project, request.version());
        try (Scratch scratch = scratch(request.connectionId(), call)) {
            SchemaDiff diff = draft.compare(scratch);
            return home.locked(() -> draft.write(diff));
        }
    }

    public RehearsalTools.Verification verify(Project project, RehearsalTools.VerifyRelease request, Call call) {
        TrialScripts scripts = new TrialScripts(project);
        Version target = scripts.release(request.version());
        Script upgrade = scripts.upgrade(target);
        try (Scratch scratch = scratch(request.connectionId(), call)) {
            Installer installer = new Installer(scratch);
            Schema fresh = installer.release(scripts, target);
            List<RehearsalTools.Upgrade> upgrades = new ArrayList<>();
            for (Hop hop : project.hopsTo(target)) {
                installer.release(scripts, hop.from());
                Optional<StatementReport> failed = installer.run(upgrade, "");
                if (failed.isPresent()) {
                    upgrades.add(new RehearsalTools.Upgrade(
                            hop.from().toString(),
                            false,
                            List.of(),
                            null,
                            failed.get().error() + " (at " + failed.get().sql() + ")"));
                } else {
                    SchemaDiff diff = SchemaDiff.between(scratch.read(scripts.schemaName()), fresh, false);
                    upgrades.add(new RehearsalTools.Upgrade(
                            hop.from().toString(),
                            diff.differences().isEmpty(),
                            diff.differences(),
                            diff.script(),
                            null));
                }
            }
            return new RehearsalTools.Verification(
                    upgrades.stream().allMatch(RehearsalTools.Upgrade::matches),
                    target.toString(),
                    scratch.server(),
                    upgrades);
        }
    }

    private Scratch scratch(@Nullable ConnectionRef like, Call call) {
        return new Scratch(
                lender,
                like == null
                        ? null
                        : Visit.to(
                                Visit.endpoint(lender.profiles(), like).forReading(),
                                call.cancellation(),
                                crew -> Original.likeness(crew.lead())),
                0,
                call);
    }
}
