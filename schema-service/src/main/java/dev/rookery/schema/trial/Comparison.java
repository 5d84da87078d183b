package dev.rookery.schema.trial;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.RehearsalTools;
import dev.rookery.contracts.rehearsal.Data;
import dev.rookery.contracts.rehearsal.Likeness;
import dev.rookery.contracts.service.Call;
import dev.rookery.rehearsal.clone.Cloner;
import dev.rookery.rehearsal.clone.Original;
import dev.rookery.rehearsal.diff.Schema;
import dev.rookery.rehearsal.diff.SchemaDiff;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.schema.project.Project;
import dev.rookery.schema.project.ProjectFiles;
import dev.rookery.schema.project.TrialScripts;
import dev.rookery.sql.script.Script;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.sql.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** db.diff_schema. Servers of two series show one definition differently, so one series must show both schemas. */
final class Comparison {
    private sealed interface Source {}

    private record Live(Endpoint endpoint, String schema, Likeness server) implements Source {
        ServerVersion version() {
            return ServerVersion.parse(server.version());
        }
    }

    private record InFile(
            Path file, Script script, @Nullable String schema) implements Source {}

    private record Released(TrialScripts scripts, Version version) implements Source {}

    private final Scratch.Lender lender;
    private final ProjectFiles files;
    private final Call call;

    Comparison(Scratch.Lender lender, ProjectFiles files, Call call) {
        this.lender = lender;
        this.files = files;
        this.call = call;
    }

    RehearsalTools.Diff run(RehearsalTools.DiffSchema request) {
        Source from = open(request.from());
        Source to = open(request.to());
        Live judge = from instanceof Live live ? live : to instanceof Live live ? live : null;
        try (Scratch scratch = new Scratch(lender, judge == null ? null : judge.server(), 0, call)) {
            boolean direct = from instanceof Live one
                    && to instanceof Live other
                    && Cloner.isSameSeries(one.version(), other.version());
            // A file that makes no schema of its own takes the other's name and collation, so that one is read first.
            boolean toFirst = from instanceof InFile && !(to instanceof InFile);
            Schema first = read(toFirst ? to : from, direct, null, scratch);
            Schema second = read(toFirst ? from : to, direct, first, scratch);
            SchemaDiff diff =
                    SchemaDiff.between(toFirst ? second : first, toFirst ? first : second, from instanceof Live);
            String use = from instanceof Live live && !diff.steps().isEmpty()
                    ? "USE " + Names.quote(live.schema()) + ";\n"
                    : "";
            return new RehearsalTools.Diff(
                    diff.differences(),
                    use + diff.script(),
                    diff.losesData(),
                    diff.renames(),
                    Stream.concat(diff.notes().stream(), scratch.warnings().stream())
                            .toList());
        }
    }

    private Source open(RehearsalTools.Side side) {
        if (side.filePath() != null) {
            Path file = files.allowed(side.filePath());
            return new InFile(file, Script.ofFile(file, files::allowed), side.schemaName());
        }
        if (side.schemaProjectPath() != null) {
            TrialScripts scripts = new TrialScripts(Project.open(side.schemaProjectPath(), files));
            return new Released(scripts, scripts.release(side.version()));
        }
        Endpoint endpoint = Visit.endpoint(lender.profiles(), requireNonNull(side.connectionId()))
                .forReading();
        String schema = requireNonNullElse(side.schemaName(), endpoint.uri().schema());
        if (schema.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The connection has no default schema.",
                    "Give schema_name beside connection_id.");
        }
        return new Live(
                endpoint, schema, Visit.to(endpoint, call.cancellation(), crew -> Original.likeness(crew.lead())));
    }

    private Schema read(Source source, boolean direct, @Nullable Schema other, Scratch scratch) {
        return switch (source) {
            case Live live ->
                direct || Cloner.isSameSeries(live.version(), scratch.version())
                        ? Schema.read(live.endpoint(), live.schema(), call.cancellation())
                        : replay(live, scratch);
            case InFile file -> new Installer(scratch).file(file.script(), file.file(), file.schema(), other);
            case Released release -> new Installer(scratch).release(release.scripts(), release.version());
        };
    }

    private Schema replay(Live live, Scratch scratch) {
        Original original = Original.survey(live.endpoint(), List.of(live.schema()), call.cancellation());
        scratch.clear();
        try {
            scratch.fill(new Cloner(live.endpoint(), original, Data.NONE, 0));
        } catch (RookeryException e) {
            throw new RookeryException(
                    e.failure()
                            .at("To be compared, the schema on %s is made again on %s"
                                    .formatted(live.version(), scratch.server())),
                    e);
        }
        Schema schema = scratch.read(live.schema());
        original.hidden().forEach(schema::hide);
        return schema;
    }
}
