package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.RemoteGuard;
import dev.rookery.access.SettingsStore;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The flags of {@code rookery setup} that allow remote storage. */
final class StorageFlags {
    @Option(
            names = "--addHosts",
            paramLabel = "HOST",
            split = ",",
            description = "Lets tools use URLs and storage endpoints on these hosts; https unless written as http://.")
    private List<String> hostsToAdd = new ArrayList<>();

    @Option(names = "--deleteHosts", paramLabel = "HOST", split = ",", description = "Removes allowed hosts.")
    private List<String> hostsToDelete = new ArrayList<>();

    @Option(
            names = "--addBuckets",
            paramLabel = "BUCKET",
            split = ",",
            description = "Lets tools use these: s3://name, azure://account/container, oci://name.")
    private List<String> bucketsToAdd = new ArrayList<>();

    @Option(names = "--deleteBuckets", paramLabel = "BUCKET", split = ",", description = "Removes allowed buckets.")
    private List<String> bucketsToDelete = new ArrayList<>();

    boolean anyGiven() {
        return !Stream.of(hostsToAdd, hostsToDelete, bucketsToAdd, bucketsToDelete)
                .allMatch(List::isEmpty);
    }

    void apply(Home home, PrintWriter out) {
        RemoteGuard guard = new RemoteGuard(new SettingsStore(home));
        hostsToDelete.forEach(host -> out.println("Removed the allowed host " + guard.changeHost(host.strip(), false)));
        hostsToAdd.forEach(host -> out.println("Allowed " + guard.changeHost(host.strip(), true)));
        bucketsToDelete.forEach(
                bucket -> out.println("Removed the allowed bucket " + guard.changeBucket(bucket.strip(), false)));
        bucketsToAdd.forEach(bucket -> out.println("Allowed " + guard.changeBucket(bucket.strip(), true)));
    }
}
