package dev.rookery.worker;

import dev.rookery.access.Credentials;
import dev.rookery.access.Secret;
import dev.rookery.access.SecretBox;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.tool.Location;
import dev.rookery.storage.Urls;
import dev.rookery.transfer.option.StorageOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What opens a task's remote storage, in the form that may be stored.
 *
 * @param receipt for the caller's variables, which stay in memory
 * @param sealed the call's own secrets, encrypted as passwords are; null if it had none
 */
record TaskKeys(Credentials.Receipt receipt, @Nullable String sealed) {
    /** @param locations as the call gave them, in the order of {@link TaskSpec#locations} */
    record Given(List<String> locations, String sasToken) {}

    /** The task as it may be stored and shown. One that uses no remote storage stays as it is. */
    static TaskSpec hide(TaskSpec spec, Credentials caller, SecretBox box) {
        ObjectNode options = spec.options() == null
                ? Json.MAPPER.createObjectNode()
                : spec.options().deepCopy();
        String variables = options.has("s3BucketName") ? "AWS_" : options.has("azureContainerName") ? "AZURE_" : "";
        List<String> locations = texts(spec.locations());
        if (variables.isEmpty()
                && !options.has("osBucketName")
                && locations.stream().noneMatch(Urls::isWeb)) {
            return spec;
        }
        Given given =
                new Given(locations, options.path(StorageOptions.SAS_TOKEN).stringValue(""));
        if (!given.sasToken().isEmpty()) {
            options.put(StorageOptions.SAS_TOKEN, "***");
        }
        boolean secretive = !given.sasToken().isEmpty()
                || locations.stream().anyMatch(location -> !Urls.shown(location).equals(location));
        return new TaskSpec(
                spec.kind(),
                spec.connection(),
                spec.target(),
                spec.schemas(),
                spec.tables(),
                spec.location() == null ? null : shown(spec.location()),
                options,
                spec.inputs().stream().map(TaskKeys::shown).toList(),
                new TaskKeys(
                        caller.only(name -> !variables.isEmpty() && name.startsWith(variables))
                                .receipt(),
                        secretive ? box.seal(new Secret(Json.MAPPER.writeValueAsString(given))) : null));
    }

    Given reveal(TaskSpec spec, SecretBox box) {
        return sealed == null
                ? new Given(texts(spec.locations()), "")
                : Json.MAPPER.readValue(box.open(sealed).reveal(), Given.class);
    }

    private static Location shown(Location location) {
        return new Location(Urls.shown(location.text()), location.base());
    }

    private static List<String> texts(List<Location> locations) {
        return locations.stream().map(Location::text).toList();
    }
}
