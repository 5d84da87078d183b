package dev.rookery.sqlservice;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.PathGuard;
import dev.rookery.contracts.sql.CheckResult;
import dev.rookery.contracts.sql.Outline;
import dev.rookery.contracts.sql.SqlApi;
import dev.rookery.contracts.sql.SqlTools;
import dev.rookery.sql.check.Checker;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.format.SqlFormatter;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.outline.Outliner;
import dev.rookery.sql.script.Script;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The REST edge of the checker, the outliner and the formatter. Every file that they read passes the path guard. */
@ApplicationScoped
@jakarta.ws.rs.Path(SqlApi.PATH)
public class SqlResource implements SqlApi {
    private final PathGuard paths;

    @Inject
    SqlResource(PathGuard paths) {
        this.paths = paths;
    }

    @Override
    public CheckResult check(SqlTools.Check request) {
        ScriptSettings settings = ScriptSettings.of(request.sqlMode(), request.delimiter(), request.versionId());
        return Checker.check(
                source(request.sql(), allowed(request.filePath()), request.sourceDir()), settings, request.maxErrors());
    }

    @Override
    public Outline outline(SqlTools.Describe request) {
        ScriptSettings settings = ScriptSettings.of(request.sqlMode(), request.delimiter(), request.versionId());
        Path file = allowed(request.filePath());
        return Outliner.outline(
                source(request.sql(), file, request.sourceDir()), file == null ? null : file.toString(), settings);
    }

    @Override
    public Formatted format(SqlTools.Format request) {
        ScriptSettings settings = ScriptSettings.of(request.sqlMode(), request.delimiter(), request.versionId());
        Style style = Style.of(request.lineWidth(), request.keywordCase(), request.indent());
        Path file = allowed(request.filePath());
        return new Formatted(SqlFormatter.format(
                file == null ? requireNonNull(request.sql()) : SourceText.read(file), settings, style));
    }

    private SourceText source(@Nullable String sql, @Nullable Path realFile, @Nullable Path sourceDir) {
        return realFile == null
                ? SourceText.of(Script.ofText(requireNonNull(sql), allowed(sourceDir), paths::check))
                : SourceText.of(realFile, paths::check);
    }

    private @Nullable Path allowed(@Nullable Path path) {
        return path == null ? null : paths.check(path);
    }
}
