package dev.rookery.transfer.option;

import java.util.List;
import java.util.stream.Stream;

/** The bucket that a call's locations are in, if any; docs/storage.md describes each option. Empty is not given. */
public sealed interface StorageOptions {
    /** The one of these options that is a secret. */
    String SAS_TOKEN = "azureStorageSasToken";

    record None() implements StorageOptions {}

    record S3(String bucket, String endpoint, String region, String profile, String credentialsFile, String configFile)
            implements StorageOptions {}

    /** Its token goes apart, so that no record of the options holds it. */
    record Azure(String container, String account, String configFile) implements StorageOptions {}

    record Oci(String bucket, String namespace, String configFile, String profile, boolean securityToken)
            implements StorageOptions {}

    /** The caller finishes the reader. */
    static StorageOptions read(OptionReader options) {
        List<String> s3 = group(
                options,
                "s3BucketName",
                "s3EndpointOverride",
                "s3Region",
                "s3Profile",
                "s3CredentialsFile",
                "s3ConfigFile");
        List<String> azure = group(options, "azureContainerName", "azureStorageAccount", "azureConfigFile", SAS_TOKEN);
        List<String> oci = group(options, "osBucketName", "osNamespace", "ociConfigFile", "ociProfile", "ociAuth");
        List<String> chosen = Stream.of("s3BucketName", "azureContainerName", "osBucketName")
                .filter(selector -> !options.text(selector, "").isEmpty())
                .toList();
        chosen.stream().skip(1).forEach(other -> options.refuse(other, "conflicts with " + chosen.getFirst()));
        if (!List.of("", "api_key", "security_token").contains(oci.get(4))) {
            options.refuse("ociAuth", "must be api_key or security_token; Rookery never asks a metadata address");
        }
        if (!s3.getFirst().isEmpty()) {
            return new S3(s3.get(0), s3.get(1), s3.get(2), s3.get(3), s3.get(4), s3.get(5));
        }
        if (!azure.getFirst().isEmpty()) {
            return new Azure(azure.get(0), azure.get(1), azure.get(2));
        }
        return oci.getFirst().isEmpty()
                ? new None()
                : new Oci(
                        oci.get(0),
                        oci.get(1),
                        oci.get(2),
                        oci.get(3),
                        oci.get(4).equals("security_token"));
    }

    /** The values of a selector and of the options that need it. */
    private static List<String> group(OptionReader options, String... names) {
        List<String> values =
                Stream.of(names).map(name -> options.text(name, "")).toList();
        for (int i = 1; i < names.length; i++) {
            if (values.getFirst().isEmpty() && !values.get(i).isEmpty()) {
                options.refuse(names[i], "needs " + names[0]);
            }
        }
        return values;
    }
}
