package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.PathGuard;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sql.CheckResult;
import dev.rookery.contracts.sql.Outline;
import dev.rookery.contracts.sql.Position;
import dev.rookery.sql.check.Checker;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.format.SqlFormatter;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.outline.Outliner;
import dev.rookery.sql.script.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.BiPredicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** For CI and hooks. It reads the files that its user names, so the allowed paths do not apply. */
@Command(
        description = "Checks, formats or outlines MariaDB SQL files, without a server.",
        subcommands = {SqlCommand.Check.class, SqlCommand.Format.class, SqlCommand.Describe.class})
final class SqlCommand {
    private static final Path STANDARD_INPUT = Path.of("-");

    private SqlCommand() {}

    /** The files, and how to read them. */
    static final class Inputs {
        @Parameters(arity = "1..*", paramLabel = "FILE", description = "UTF-8 files, or - for standard input.")
        private List<Path> files = new ArrayList<>();

        @Option(names = "--sqlMode", paramLabel = "MODES", description = "The starting sql_mode, a comma list.")
        private String sqlMode = "";

        @Option(names = "--delimiter", paramLabel = "TEXT", description = "The starting delimiter. Default: ;")
        private String delimiter = ";";

        @Option(
                names = "--versionId",
                paramLabel = "N",
                description = "The target server, such as 101119 for 10.11.19. Default: ${DEFAULT-VALUE}.")
        private int versionId = ScriptSettings.DEFAULT_VERSION;

        /** Goes on after a file that fails. The exit code is 1 unless the work passed on all of them. */
        int each(CommandSpec command, BiPredicate<Path, ScriptSettings> work) {
            ScriptSettings settings = ScriptSettings.of(sqlMode, delimiter, versionId);
            boolean passed = true;
            for (Path file : files) {
                try {
                    passed &= work.test(file, settings);
                } catch (RookeryException e) {
                    command.commandLine().getErr().println(file + ": " + e.getMessage());
                    passed = false;
                }
            }
            command.commandLine().getOut().flush();
            return passed ? 0 : 1;
        }
    }

    @Command(name = "check", description = "Prints each syntax error as file:line:column: message.")
    static final class Check implements Callable<Integer> {
        @Mixin
        private Inputs inputs;

        @Option(
                names = "--maxErrors",
                paramLabel = "N",
                description = "Errors to print per file. Default: ${DEFAULT-VALUE}.")
        private int maxErrors = 100;

        @Spec
        private CommandSpec spec;

        @Override
        public Integer call() {
            return inputs.each(spec, (file, settings) -> {
                CheckResult result = Checker.check(source(file), settings, maxErrors);
                result.errors()
                        .forEach(error ->
                                print(file, error.start(), error.message() + Checker.expectation(error.expected())));
                result.notes().forEach(note -> print(file, note.start(), "note: " + note.message()));
                if (result.errorCount() > result.errors().size()) {
                    spec.commandLine()
                            .getOut()
                            .printf(
                                    "%s: %d more errors%n",
                                    file, result.errorCount() - result.errors().size());
                }
                return result.valid();
            });
        }

        private void print(Path file, Position at, String message) {
            spec.commandLine()
                    .getOut()
                    .printf(
                            "%s:%d:%d: %s%n",
                            requireNonNullElse(at.file(), file),
                            at.line(),
                            at.column(),
                            message.replaceAll("[\\p{Cntrl}]+", " "));
        }
    }

    @Command(name = "format", description = "Prints the files laid out for reading.")
    static final class Format implements Callable<Integer> {
        @Mixin
        private Inputs inputs;

        @Option(names = "--write", description = "Rewrites the files instead.")
        private boolean write;

        @Option(names = "--check", description = "Only names the files that would change, and fails if there are any.")
        private boolean check;

        @Option(names = "--lineWidth", paramLabel = "N", description = "0 for no limit. Default: ${DEFAULT-VALUE}.")
        private int lineWidth = 80;

        @Option(names = "--keywordCase", paramLabel = "CASE", description = "upper (default) or lower.")
        private String keywordCase = "upper";

        @Option(names = "--indent", paramLabel = "LEVEL", description = "2 (default), 4 or tab.")
        private String indent = "2";

        @Spec
        private CommandSpec spec;

        @Override
        public Integer call() {
            if (write && (check || inputs.files.contains(STANDARD_INPUT))) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "--write goes neither with --check nor with standard input.",
                        "Leave one of them out.");
            }
            Style style = Style.of(lineWidth, keywordCase, indent);
            return inputs.each(spec, (file, settings) -> {
                String before = text(file);
                String after = SqlFormatter.format(before, settings, style);
                boolean same = after.equals(before);
                if (!write && !check) {
                    spec.commandLine().getOut().print(after);
                } else if (!same && write) {
                    replace(file, after);
                } else if (!same) {
                    spec.commandLine()
                            .getOut()
                            .printf("%s:%d:1: not formatted%n", file, firstChangedLine(before, after));
                }
                return same || !check;
            });
        }

        private static int firstChangedLine(String before, String after) {
            return Math.max(
                            Arrays.mismatch(
                                    before.lines().toArray(), after.lines().toArray()),
                            0)
                    + 1;
        }

        /** Through a copy with the same permissions, so that a full disk cannot leave half a file. */
        private static void replace(Path file, String text) {
            Path real = PathGuard.realPath(file.toAbsolutePath());
            Path copy = real.resolveSibling("." + UUID.randomUUID() + ".tmp");
            try {
                try {
                    Files.writeString(Files.copy(real, copy, StandardCopyOption.COPY_ATTRIBUTES), text);
                    Files.move(copy, real, StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(copy);
                }
            } catch (IOException e) {
                throw RookeryException.io("write", file, e);
            }
        }
    }

    @Command(name = "outline", description = "Prints, as JSON, the objects that each file leaves behind.")
    static final class Describe implements Callable<Integer> {
        @Mixin
        private Inputs inputs;

        @Spec
        private CommandSpec spec;

        @Override
        public Integer call() {
            return inputs.each(spec, (file, settings) -> {
                Outline outline = Outliner.outline(
                        source(file),
                        file.equals(STANDARD_INPUT)
                                ? null
                                : PathGuard.realPath(file.toAbsolutePath()).toString(),
                        settings);
                spec.commandLine()
                        .getOut()
                        .println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(outline));
                return outline.notes().stream().noneMatch(note -> note.kind().equals("syntax-error"));
            });
        }
    }

    private static SourceText source(Path file) {
        return file.equals(STANDARD_INPUT)
                ? SourceText.of(Script.ofText(text(file), Path.of(""), PathGuard::realPath))
                : SourceText.of(PathGuard.realPath(file.toAbsolutePath()), PathGuard::realPath);
    }

    private static String text(Path file) {
        return file.equals(STANDARD_INPUT)
                ? SourceText.read(System.in, Path.of("standard input"))
                : SourceText.read(file);
    }
}
