package dev.rookery.gateway.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(description = "Prints the completion script for bash and zsh. Use: source <(rookery completion)")
final class CompletionCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine()
                .getOut()
                .append(AutoComplete.bash("rookery", Main.commandLine("")))
                .flush();
    }
}
