package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.gateway.Gateway;
import dev.rookery.tools.ToolReference;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** Prints what docs/tools.md holds. */
@Command(description = "Prints the reference of every tool, as Markdown.")
final class ToolsCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        try (Gateway gateway = new Gateway(Home.fromEnvironment(), Gateway.Options.DEFAULT, true)) {
            spec.commandLine()
                    .getOut()
                    .append(ToolReference.markdown(gateway.registry().tools()))
                    .flush();
        }
    }
}
