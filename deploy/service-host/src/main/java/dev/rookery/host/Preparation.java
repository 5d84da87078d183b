package dev.rookery.host;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Fits a package of jars to its folder and to this JVM: writes the argument files that the launchers pass to {@code
 * java}, and trains a start-up cache for each program. Arguments: the package, the folder to write, and {@code
 * --no-cache} if wanted.
 */
public final class Preparation {
    private static final String GATEWAY_MAIN = "dev.rookery.gateway.cli.Main";
    private static final boolean AOT = Runtime.version().feature() >= 25;
    private static final int TRAINING_QUERIES = 4000;
    private static final int TRAINING_MINUTES = 5;
    // On few cores they would take two thirds of a start. The number is Linux's nice value. The JVM warns that a policy
    // may need root, which giving way does not.
    private static final List<String> COMPILERS_GIVE_WAY =
            List.of("-XX:ThreadPriorityPolicy=1", "-XX:CompilerThreadPriority=8", "-XX:-PrintWarnings");

    private final Path jars;
    private final Path build;

    private enum Program {
        GATEWAY("gateway", "mcp-gateway"),
        HOST("service-host", "service-host");

        private final String label;
        private final String module;

        Program(String label, String module) {
            this.label = label;
            this.module = module;
        }
    }

    private Preparation(Path jars, Path build) {
        this.jars = jars;
        this.build = build;
    }

    public static void main(String[] arguments) throws InterruptedException {
        Preparation preparation = new Preparation(Path.of(arguments[0]), Path.of(arguments[1]));
        try {
            Files.createDirectories(preparation.build);
            for (Program program : Program.values()) {
                preparation.writeArguments(program, List.of());
            }
            if (!List.of(arguments).contains("--no-cache")) {
                preparation.train();
            }
            // Last, since it tells the launchers that all is there.
            preparation.write("origin", List.of(arguments[0]));
        } catch (IOException e) {
            System.err.println("rookery: cannot prepare " + preparation.build + ": " + e
                    + ". Check that you may write there, or install Rookery with its install script.");
            System.exit(1);
        }
    }

    private void writeArguments(Program program, List<String> more) throws IOException {
        List<String> lines = new ArrayList<>(programFile(program.module + ".options"));
        if (program == Program.GATEWAY && System.getProperty("os.name").equals("Linux")) {
            lines.addAll(COMPILERS_GIVE_WAY);
        }
        lines.add("-cp "
                + quoted(programFile(program.module + ".jars").stream()
                        .map(name -> jars.resolve("lib").resolve(name).toString())
                        .collect(Collectors.joining(File.pathSeparator))));
        lines.addAll(more);
        write(program.label + ".args", lines);
    }

    /** Runs each program once, in a scratch home, and keeps its classes and profiles. */
    private void train() throws IOException, InterruptedException {
        Path scratch = Files.createTempDirectory("rookery");
        try {
            Process host = java(Program.HOST, scratch, recording(Program.HOST), Training.class.getName())
                    .start();
            Process gateway = startGatewayTraining(scratch);
            keepCache(Program.HOST, host);
            keepCache(Program.GATEWAY, gateway);
        } finally {
            try (Stream<Path> files = Files.walk(scratch)) {
                files.sorted(Comparator.reverseOrder())
                        .forEach(file -> file.toFile().delete());
            }
        }
    }

    /** Its home has a profile whose login fails at once. The last two messages repeat, so that queries compile early. */
    private Process startGatewayTraining(Path scratch) throws IOException, InterruptedException {
        succeeds(java(
                        Program.GATEWAY,
                        scratch,
                        GATEWAY_MAIN,
                        "setup",
                        "--addConnection=nobody@(./no.sock)",
                        "--connectionName=absent",
                        "--password=none",
                        "--noVerify",
                        "--addPaths=.")
                .start());
        List<String> messages = new ArrayList<>(programFile("training.jsonl"));
        List<String> queries = List.copyOf(messages.subList(messages.size() - 2, messages.size()));
        Collections.nCopies(TRAINING_QUERIES, queries).forEach(messages::addAll);
        return java(
                        Program.GATEWAY,
                        scratch,
                        recording(Program.GATEWAY),
                        GATEWAY_MAIN,
                        "start-server",
                        "--transport=stdio",
                        "--demo")
                .redirectInput(
                        Files.write(scratch.resolve("messages"), messages).toFile())
                .start();
    }

    private void keepCache(Program program, Process training) throws IOException, InterruptedException {
        if (succeeds(training) && Files.exists(cache(program))) {
            writeArguments(
                    program, List.of(quoted((AOT ? "-XX:AOTCache=" : "-XX:SharedArchiveFile=") + cache(program))));
        } else {
            Files.deleteIfExists(cache(program));
            System.err.println("rookery: no start-up cache was made, so starts are slower. See " + log(program));
        }
    }

    private ProcessBuilder java(Program program, Path scratch, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + build.resolve(program.label + ".args")));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(scratch.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(log(program).toFile());
        // The user's own services, task store and master password are no part of a training run.
        builder.environment().keySet().removeIf(name -> name.startsWith("ROOKERY_") || name.startsWith("SERVER_"));
        builder.environment().put("ROOKERY_HOME", scratch.resolve(program.label).toString());
        return builder;
    }

    private static boolean succeeds(Process process) throws InterruptedException {
        if (!process.waitFor(TRAINING_MINUTES, TimeUnit.MINUTES)) {
            process.destroyForcibly();
        }
        return process.waitFor() == 0;
    }

    private String recording(Program program) {
        return (AOT ? "-XX:AOTCacheOutput=" : "-XX:ArchiveClassesAtExit=") + cache(program);
    }

    private Path cache(Program program) {
        return build.resolve(program.label + ".cache");
    }

    private Path log(Program program) {
        return build.resolve(program.label + ".training.log");
    }

    private List<String> programFile(String name) throws IOException {
        return Files.readAllLines(jars.resolve("programs").resolve(name));
    }

    /** In one step, since another launcher may be reading it; and in the encoding that {@code java} reads. */
    private void write(String name, List<String> lines) throws IOException {
        Path draft = build.resolve(name + "." + ProcessHandle.current().pid());
        Files.write(draft, lines, Charset.forName(System.getProperty("native.encoding")));
        Files.move(draft, build.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }

    private static String quoted(String argument) {
        return '"' + argument.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }
}
