package dev.rookery.gateway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.contracts.RookeryException;
import dev.rookery.testing.TestingRookery;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;

/** Runs a {@link ProfileCommand} from its arguments without starting a JVM. It has no terminal and no input. */
record InProcess(Home home) {
    TestingRookery.Finished run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Logger ours = Logger.getLogger("dev.rookery");
        Level level = ours.getLevel();
        CommandLine rookery = Main.commandLine(arguments[0])
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .setExecutionStrategy(parsed -> {
                    CommandLine chosen = parsed.asCommandLineList().getLast();
                    try {
                        chosen.<ProfileCommand>getCommand().run(home);
                        return 0;
                    } catch (RookeryException e) {
                        throw new CommandLine.ExecutionException(chosen, e.toString(), e);
                    }
                });
        try {
            int exitCode = rookery.execute(FlagSpelling.normalise(rookery, arguments));
            return new TestingRookery.Finished(exitCode, out.toString(), err.toString());
        } finally {
            // The commands quieten the log for good.
            ours.setLevel(level);
        }
    }

    /** Returns standard output. */
    String succeed(String... arguments) {
        TestingRookery.Finished finished = run(arguments);
        assertThat(finished.exitCode()).as(finished.err()).isZero();
        return finished.out();
    }
}
