package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.contracts.Json;
import dev.rookery.gateway.doctor.Doctor;
import dev.rookery.gateway.doctor.Finding;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        description = "Checks the Java, the home, each connection and each service, and says how to fix what is wrong.")
final class DoctorCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {

        StderrLog.showOnlyWarnings();
        PrintWriter out = spec.commandLine().getOut();
        List<Finding> findings = new ArrayList<>();
        new Doctor(Home.fromEnvironment()).examine(finding -> {
            findings.add(finding);
            if (!json) {
                print(finding, out);
            }
        });
        if (json) {
            out.println(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(findings));
        }
        return findings.stream().anyMatch(finding -> finding.verdict() == Finding.Verdict.FAILED) ? 1 : 0;
    }

    private static void print(Finding finding, PrintWriter out) {
        out.printf("%-7s %s: %s%n", finding.verdict().label(), finding.subject(), finding.detail());
        if (finding.fix() != null) {
            out.printf("%-7s %s%n", "", finding.fix());
        }
    }
}
