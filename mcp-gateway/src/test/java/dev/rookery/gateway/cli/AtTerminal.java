package dev.rookery.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a command on a pseudo-terminal, and answers each prompt in turn. */
final class AtTerminal {
    private AtTerminal() {}

    /** Returns all that the screen showed. */
    static String succeed(TestingRookery rookery, List<String> arguments, String[]... dialogue) throws IOException {
        TestingRookery.Finished finished = run(rookery, arguments, dialogue);
        assertThat(finished.exitCode()).as(finished.out()).isZero();
        return finished.out();
    }

    static TestingRookery.Finished run(TestingRookery rookery, List<String> arguments, String[]... dialogue)
            throws IOException {
        String line = Stream.concat(rookery.command().stream(), arguments.stream())
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        StringBuilder screen = new StringBuilder();
        try (RunningProgram terminal = new RunningProgram(
                rookery.process().command("script", "--quiet", "--return", "--command", line, "/dev/null"))) {
            InputStream shown = terminal.process().getInputStream();
            for (String[] turn : dialogue) {
                for (int from = screen.length(); !screen.substring(from).endsWith(turn[0]); ) {
                    int next = shown.read();
                    assertThat(next).as(screen.toString()).isNotNegative();
                    screen.append((char) next);
                }
                terminal.process().getOutputStream().write((turn[1] + "\n").getBytes(UTF_8));
                terminal.process().getOutputStream().flush();
            }
            // A prompt that was not expected then meets the end of the input, and does not wait.
            terminal.process().getOutputStream().close();
            screen.append(new String(shown.readAllBytes(), UTF_8));
            return new TestingRookery.Finished(
                    terminal.process().onExit().join().exitValue(), screen.toString(), "");
        }
    }

    static String[] answer(String prompt, String typed) {
        return new String[] {prompt, typed};
    }
}
