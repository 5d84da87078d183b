package dev.rookery.processes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts processes that outlive this one, and watches processes that are not its children. */
public final class Processes {
    public static final boolean WINDOWS = File.separatorChar == '\\';

    // Both scripts take the log and the command as arguments, so no caller's text is read as shell.
    // The shell exits at once: whoever ends the starter's process group or its descendants misses the command.
    private static final String IN_NEW_SESSION = "setsid \"$@\" </dev/null >>\"$0\" 2>&1 & echo $!";
    private static final String IN_NEW_GROUP = "set -m; nohup \"$@\" </dev/null >>\"$0\" 2>&1 & echo $!";
    private static final List<String> SYSTEM_VARIABLES =
            List.of("HOME", "USER", "TZ", "SystemRoot", "TEMP", "TMP", "USERPROFILE");

    private Processes() {}

    /** A command with a plain environment, which holds none of this process's secrets or settings. */
    public static ProcessBuilder plain(List<String> command, Path folder) {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> SYSTEM_VARIABLES.stream().noneMatch(name::equalsIgnoreCase));
        if (!WINDOWS) {
            environment.put("PATH", "/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin");
            // A JVM in the C locale cannot name a file outside ASCII.
            environment.put("LC_ALL", "C.UTF-8");
        }
        return builder;
    }

    /** Starts the command apart from this process and its terminal, with its output added to {@code log}. */
    public static long startDetached(ProcessBuilder builder, Path log) throws IOException {
        if (WINDOWS) {
            return builder.redirectInput(new File("NUL"))
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                    .start()
                    .pid();
        }
        boolean hasSetsid =
                Stream.of("/usr/bin/setsid", "/bin/setsid").map(Path::of).anyMatch(Files::isExecutable);
        List<String> command =
                new ArrayList<>(List.of("/bin/sh", "-c", hasSetsid ? IN_NEW_SESSION : IN_NEW_GROUP, log.toString()));
        command.addAll(builder.command());
        Process shell = builder.command(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        shell.getOutputStream().close();
        try (BufferedReader output = shell.inputReader(US_ASCII)) {
            String pid = output.readLine();
            if (pid == null) {
                throw new IOException("the system could not start another process");
            }
            return Long.parseLong(pid);
        }
    }

    /** Whether the process is gone and has let go of its ports and files, even if no parent has collected it. */
    public static boolean hasEnded(long pid) {
        if (ProcessHandle.of(pid).isEmpty()) {
            return true;
        }
        try {
            String status = Files.readString(Path.of("/proc", Long.toString(pid), "status"), ISO_8859_1);
            return status.contains("\nState:\tZ") && status.contains("\nThreads:\t1\n");
        } catch (IOException notLinuxOrJustGone) {
            return false;
        }
    }
}
