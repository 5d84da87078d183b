package dev.rookery.bench;

import static java.util.Objects.requireNonNull;

import dev.rookery.testing.HttpGateway;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Every default tool, through both transports and in both packagings, at one size and at ten times that. */
final class ToolBench implements Section {
    private static final List<ToolTour.Size> SIZES = List.of(new ToolTour.Size(1), new ToolTour.Size(10));

    /** A tour of each size, for each way in. */
    private final List<List<Map<String, Samples>>> columns = new ArrayList<>();

    @Override
    public void run(Path scratch) throws Exception {
        Path files = Files.createDirectory(scratch.resolve("files"));
        TestingRookery rookery = SandboxBench.withServerOnPath(scratch);
        try (TestingServer source = TestingServer.start(TestingServer.Vendor.MARIADB);
                TestingServer target = TestingServer.start(TestingServer.Vendor.MARIADB);
                StoreRig stores = new StoreRig(SIZES)) {
            Map<String, String> uris = new HashMap<>(stores.uris());
            uris.put("target", target.uri());
            for (ToolTour.Size size : SIZES) {
                size.createOn(source);
                uris.put(size.name(), source.uri() + "/" + size.name());
            }
            uris.forEach((name, uri) -> rookery.succeed(
                    "setup",
                    "--addConnection=" + uri,
                    "--connectionName=" + name,
                    "--password=" + TestingServer.PASSWORD,
                    "--addPaths=" + files));
            try {
                tour(rookery, target, files);
            } finally {
                rookery.succeed("stop");
            }
            try (ServiceProcesses services = new ServiceProcesses(rookery)) {
                tour(services.rookery(), target, files);
            }
        }
        Report.header(List.of("Tool", "stdio, host", "HTTP, host", "stdio, separate", "HTTP, separate"));
        for (String tool : columns.getFirst().getFirst().keySet()) {
            Report.row(Stream.concat(
                            Stream.of(tool.replaceFirst("_", ".")),
                            columns.stream().map(sizes -> cell(sizes, tool)))
                    .toList());
        }
    }

    private void tour(TestingRookery rookery, TestingServer target, Path files) throws IOException {
        try (StdioClient stdio = rookery.stdio();
                HttpGateway http = rookery.http()) {
            for (Agent agent : List.<Agent>of(stdio::call, new HttpAgent(http))) {
                // The first tour only warms up.
                new ToolTour(agent, SIZES.getFirst(), target, Files.createTempDirectory(files, "warm")).run();
                List<Map<String, Samples>> tours = new ArrayList<>();
                for (ToolTour.Size size : SIZES) {
                    tours.add(new ToolTour(agent, size, target, Files.createTempDirectory(files, "tour")).run());
                }
                columns.add(tours);
            }
            List<String> untimed = stdio.request("tools/list", Map.of())
                    .await()
                    .at("/result/tools")
                    .valueStream()
                    .map(tool -> tool.get("name").asString())
                    .filter(name -> !columns.getFirst().getFirst().containsKey(name))
                    .toList();
            if (!untimed.isEmpty()) {
                throw new IllegalStateException("The tour lacks " + untimed);
            }
        }
    }

    private static String cell(List<Map<String, Samples>> sizes, String tool) {
        return String.join(
                " / ",
                sizes.stream()
                        .map(tour ->
                                Report.millis(requireNonNull(tour.get(tool)).medianMillis()))
                        .toList());
    }
}
