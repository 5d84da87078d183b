package dev.rookery.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.RookeryException;
import dev.rookery.gateway.mcp.ServerIdentity;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The {@code rookery} command. */
public final class Main {
    private static final int FAILED = 1;
    private static final int BAD_USAGE = 2;

    private Main() {}

    /** A command is registered here and nowhere else. */
    private static Map<String, Class<?>> commands() {
        Map<String, Class<?>> commands = new LinkedHashMap<>();
        commands.put("start-server", StartServerCommand.class);
        commands.put("setup", SetupCommand.class);
        commands.put("setup-oauth", SetupOAuthCommand.class);
        commands.put("audit", AuditCommand.class);
        commands.put("connections", ConnectionsCommand.class);
        commands.put("unlock", UnlockCommand.class);
        commands.put("ping", PingCommand.class);
        commands.put("tables", TablesCommand.class);
        commands.put("query", QueryCommand.class);
        commands.put("client-config", ClientConfigCommand.class);
        commands.put("tools", ToolsCommand.class);
        commands.put("sql", SqlCommand.class);
        commands.put("lsp", LspCommand.class);
        commands.put("msm", MsmCommand.class);
        commands.put("dump", DumpCommand.class);
        commands.put("load", LoadCommand.class);
        commands.put("copy", CopyCommand.class);
        commands.put("export", ExportCommand.class);
        commands.put("import", ImportCommand.class);
        commands.put("tasks", TasksCommand.class);
        commands.put("dashboard", DashboardCommand.class);
        commands.put("status", StatusCommand.class);
        commands.put("stop", StopCommand.class);
        commands.put("doctor", DoctorCommand.class);
        commands.put("completion", CompletionCommand.class);
        return commands;
    }

    public static void main(String[] arguments) {
        StderrLog.install();
        CommandLine rookery = commandLine(arguments.length == 0 ? "" : arguments[0]);
        try {
            System.exit(rookery.execute(FlagSpelling.normalise(rookery, arguments)));
        } catch (OutOfMemoryError e) {
            System.err.println(
                    "rookery: The command needs more memory. Ask for less, or raise -Xmx in ROOKERY_JAVA_OPTS.");
            System.exit(FAILED);
        }
    }

    static CommandLine commandLine(String chosen) {
        CommandSpec root = CommandSpec.create().name("rookery").version("rookery " + ServerIdentity.VERSION);
        root.usageMessage().description("Gives coding agents safe, fast hands on databases, over MCP.");
        CommandLine rookery = new CommandLine(root.mixinStandardHelpOptions(true));
        Map<String, Class<?>> commands = commands();
        commands.forEach((name, command) -> {
            // Reading a command's annotations takes time, so only help pays for all of them.
            if (name.equals(chosen) || !commands.containsKey(chosen)) {
                rookery.addSubcommand(name, command);
            }
        });
        addHelpOptions(rookery);
        return rookery.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setParameterExceptionHandler((e, arguments) -> badUsage(e))
                .setExecutionExceptionHandler(Main::failed);
    }

    private static void addHelpOptions(CommandLine parent) {
        for (CommandLine command : parent.getSubcommands().values()) {
            CommandSpec spec = command.getCommandSpec();
            if (spec.findOption("--help") == null) {
                spec.addOption(CommandLine.Model.OptionSpec.builder("--help")
                        .usageHelp(true)
                        .description("Shows this help.")
                        .build());
            }
            spec.usageMessage()
                    .sortOptions(false)
                    .abbreviateSynopsis(true)
                    .longOptionsMaxWidth(30)
                    .width(110);
            addHelpOptions(command);
        }
    }

    private static int badUsage(CommandLine.ParameterException e) {
        CommandLine command = e.getCommandLine();
        // The stock messages quote what was typed, and a misplaced argument may be a password.
        String problem = switch (e) {
            case CommandLine.UnmatchedArgumentException unknown ->
                "Unknown argument" + shownPart(unknown.getUnmatched());
            case CommandLine.MissingParameterException missing ->
                nameOf(missing.getMissing().getFirst()) + " needs a value";
            case CommandLine.OverwrittenOptionException twice ->
                nameOf(twice.getOverwritten()) + " can be given only once";
            default ->
                e.getArgSpec() == null
                        ? String.valueOf(e.getMessage()).replaceAll("(?s) but was specified with.*", "")
                        : "%s has a value that it cannot take (%s)"
                                .formatted(
                                        nameOf(e.getArgSpec()),
                                        String.join(" ", e.getArgSpec().description()));
        };
        command.getErr()
                .printf(
                        "rookery: %s. See `%s --help`.%n",
                        problem, command.getCommandSpec().qualifiedName());
        return BAD_USAGE;
    }

    private static String nameOf(CommandLine.Model.ArgSpec argument) {
        return argument instanceof CommandLine.Model.OptionSpec option ? option.longestName() : argument.paramLabel();
    }

    /** A long flag's name, or a short flag's letter. */
    private static String shownPart(List<String> unmatched) {
        Matcher flag = Pattern.compile("--[\\w-]+|-\\w").matcher(unmatched.isEmpty() ? "" : unmatched.getFirst());
        return flag.lookingAt() ? " " + flag.group() : "";
    }

    private static int failed(Exception e, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
        if (!(e instanceof RookeryException)) {
            throw e;
        }
        command.getErr().println("rookery: " + e.getMessage());
        return FAILED;
    }
}
