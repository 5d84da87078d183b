package dev.rookery.storage;

import static dev.rookery.storage.Caller.first;

import dev.rookery.transfer.option.StorageOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;

/** Finds an S3 bucket's address and keys in the options, the caller's environment and the AWS profile, in that order. */
final class S3Login {
    private S3Login() {}

    static Login of(StorageOptions.S3 options, Caller caller) {
        String shown = "s3://" + options.bucket();
        caller.guard().checkBucket(shown);
        String profileName = first(options.profile(), caller.variable("AWS_PROFILE"), "default");
        Map<String, String> profile = profile(options, caller, profileName);
        String region = Caller.region(first(
                options.region(),
                caller.variable("AWS_REGION"),
                caller.variable("AWS_DEFAULT_REGION"),
                profile.getOrDefault("region", ""),
                "us-east-1"));
        String endpoint = first(
                options.endpoint(),
                caller.variable("AWS_ENDPOINT_URL_S3"),
                caller.variable("AWS_ENDPOINT_URL"),
                profile.getOrDefault("endpoint_url", ""));
        String address = endpoint.isEmpty()
                ? amazonAddress(options.bucket(), region)
                : caller.allowedEndpoint(endpoint) + "/" + options.bucket();
        // A path could name another bucket. Some services need one, which is then the operator's to set.
        boolean callersWord = !first(options.endpoint(), options.configFile(), options.credentialsFile())
                .isEmpty();
        if (callersWord && Urls.parse(address).getRawPath().lastIndexOf('/') > 0) {
            throw Caller.misconfigured(
                    "An S3 endpoint has a path, which only AWS_ENDPOINT_URL_S3 or the user's own profile may give.",
                    "Name only the host, or set that variable and leave s3EndpointOverride and the file options out.");
        }
        AwsCredentialsIdentity keys = options.profile().isEmpty()
                        && !caller.variable("AWS_ACCESS_KEY_ID").isEmpty()
                ? keys(
                        caller.variable("AWS_ACCESS_KEY_ID"),
                        caller.variable("AWS_SECRET_ACCESS_KEY"),
                        caller.variable("AWS_SESSION_TOKEN"))
                : keys(profile, profileName);
        return new Login(shown, request -> sign(request, keys, region), http -> new S3Bucket(http, address));
    }

    /** Amazon's certificate does not cover a name with dots before its own. */
    static String amazonAddress(String bucket, String region) {
        String service = "s3." + region + ".amazonaws.com" + (region.startsWith("cn-") ? ".cn" : "");
        return bucket.matches("[a-z0-9-]+") ? "https://" + bucket + "." + service : "https://" + service + "/" + bucket;
    }

    private static Map<String, String> profile(StorageOptions.S3 options, Caller caller, String name) {
        Map<String, String> merged = new HashMap<>(profileIn(
                caller.file(options.configFile(), first(caller.variable("AWS_CONFIG_FILE"), "~/.aws/config")),
                ProfileFile.Type.CONFIGURATION,
                name));
        merged.putAll(profileIn(
                caller.file(
                        options.credentialsFile(),
                        first(caller.variable("AWS_SHARED_CREDENTIALS_FILE"), "~/.aws/credentials")),
                ProfileFile.Type.CREDENTIALS,
                name));
        return merged;
    }

    private static Map<String, String> profileIn(Path file, ProfileFile.Type type, String name) {
        try {
            return !Files.isRegularFile(file)
                    ? Map.of()
                    : ProfileFile.builder()
                            .content(Caller.text(file))
                            .type(type)
                            .build()
                            .profile(name)
                            .map(Profile::properties)
                            .orElse(Map.of());
        } catch (IllegalArgumentException e) {
            throw Caller.misconfigured(file + " is not an AWS profile file: " + e.getMessage(), "Correct it.");
        }
    }

    private static AwsCredentialsIdentity keys(Map<String, String> profile, String name) {
        boolean hasKeys = profile.containsKey("aws_access_key_id") && !profile.containsKey("role_arn");
        if (hasKeys) {
            return keys(
                    profile.getOrDefault("aws_access_key_id", ""),
                    profile.getOrDefault("aws_secret_access_key", ""),
                    profile.getOrDefault("aws_session_token", ""));
        }
        throw Stream.of("role_arn", "credential_process", "sso_session", "sso_start_url")
                .filter(profile::containsKey)
                .findFirst()
                .map(source -> Caller.misconfigured(
                        "The AWS profile %s gets its keys through %s, and Rookery runs no program and asks no other service."
                                .formatted(name, source),
                        "Set the variables that `aws configure export-credentials --format env` prints."))
                .orElseGet(
                        () -> Caller.misconfigured(
                                "The AWS profile " + name + " has no access key.",
                                "Add one, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY where Rookery is started and leave s3Profile out."));
    }

    private static AwsCredentialsIdentity keys(String id, String secret, String token) {
        if (id.isEmpty() || secret.isEmpty()) {
            throw Caller.misconfigured("The AWS access key lacks its id or its secret.", "Set both.");
        }
        Caller.headerSafe(id + token, "The AWS key id or session token");
        return token.isEmpty()
                ? AwsCredentialsIdentity.create(id, secret)
                : AwsSessionCredentialsIdentity.create(id, secret, token);
    }

    private static Map<String, String> sign(Request request, AwsCredentialsIdentity keys, String region) {
        SdkHttpRequest.Builder plain = SdkHttpRequest.builder()
                .method(SdkHttpMethod.valueOf(request.method()))
                .uri(request.uri());
        request.headers().forEach(plain::putHeader);
        Map<String, String> headers = new HashMap<>();
        AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(keys)
                        .request(plain.build())
                        .payload(ContentStreamProvider.fromByteArrayUnsafe(request.body()))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, region)
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                        .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
                .request()
                .forEachHeader((name, values) -> headers.put(name, values.getFirst()));
        return headers;
    }
}
