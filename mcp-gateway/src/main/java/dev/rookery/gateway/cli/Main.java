package dev.rookery.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.RookeryException;
import dev.rookery.gateway.mcp.ServerIdentity;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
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
        commands.put("client-config", ClientConfigCommand.class);
        commands.put("tools", ToolsCommand.class);
        commands.put("sql", SqlCommand.class);
        commands.put("lsp", LspCommand.class);
        commands.put("dump", DumpCommand.class);
        commands.put("load", LoadCommand.class);
        commands.put("copy", CopyCommand.class);
        commands.put("tasks", TasksCommand.class);
        commands.put("dashboard", DashboardCommand.class);
        commands.put("status", StatusCommand.class);
        commands.put("stop", StopCommand.class);
        return commands;
    }

    public static void main(String[] arguments) {
        StderrLog.install();
        CommandLine rookery = commandLine(arguments.length == 0 ? "" : arguments[0]);
        System.exit(rookery.execute(FlagSpelling.normalise(rookery, arguments)));
    }

    private static CommandLine commandLine(String chosen) {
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
        String problem = String.valueOf(e.getMessage());
        if (e instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // The stock message quotes values, and the one after a misspelt --password is a password.
            String first = unmatched.getUnmatched().getFirst();
            boolean quotable =
                    first.startsWith("-") || !command.getSubcommands().isEmpty();
            problem = quotable ? "Unknown argument " + first.split("=", 2)[0] : "An argument belongs to no flag";
        }
        command.getErr()
                .printf(
                        "rookery: %s. See `%s --help`.%n",
                        problem, command.getCommandSpec().qualifiedName());
        return BAD_USAGE;
    }

    private static int failed(Exception e, CommandLine command, CommandLine.ParseResult parsed) throws Exception {
        if (!(e instanceof RookeryException)) {
            throw e;
        }
        command.getErr().println("rookery: " + e.getMessage());
        return FAILED;
    }
}
