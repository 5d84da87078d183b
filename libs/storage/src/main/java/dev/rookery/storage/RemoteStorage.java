package dev.rookery.storage;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.FileStore;
import dev.rookery.transfer.option.StorageOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns a location in a bucket, or a URL, into storage. Every check is made here, and nothing is sent. */
public final class RemoteStorage {
    private static final Pattern PRE_AUTHENTICATED = Pattern.compile("(/p/[^/]+)/n/([^/]+)/b/([^/]+)/o/(.*)");

    public enum Use {
        DUMP,
        LOAD,
        EXPORT,
        IMPORT;

        public boolean isFolder() {
            return this == DUMP || this == LOAD;
        }
    }

    /**
     * @param store opens the folder for one attempt, which closes it
     * @param name of the file in it; empty for a dump
     * @param listable whether a pattern can be matched in it
     */
    public record Place(Function<Cancellation, FileStore> store, String name, boolean listable) {}

    private final Caller caller;
    private final Path progressRoot;
    private final Tuning tuning;

    /** @param progressRoot where loads keep their progress, since an object cannot be appended to */
    public RemoteStorage(Caller caller, Path progressRoot) {
        this(caller, progressRoot, Tuning.DEFAULT);
    }

    RemoteStorage(Caller caller, Path progressRoot, Tuning tuning) {
        this.caller = caller;
        this.progressRoot = progressRoot;
        this.tuning = tuning;
    }

    public Place find(StorageOptions options, String location, Use use) {
        if (!(options instanceof StorageOptions.None) && location.contains("://")) {
            throw invalid(
                    "With a bucket option, a location is a name in that bucket, not a URL.",
                    "Write it like dumps/shop.");
        }
        return switch (options) {
            case StorageOptions.None none -> atUrl(location, use);
            case StorageOptions.S3 s3 -> in(S3Login.of(s3, caller), location, use);
            case StorageOptions.Azure azure -> in(AzureLogin.of(azure, caller), location, use);
            case StorageOptions.Oci oci -> in(OciLogin.of(oci, caller), location, use);
        };
    }

    private Place atUrl(String location, Use use) {
        URI url = Urls.parse(location);
        caller.guard().checkHost(url);
        String origin = url.getScheme() + "://" + url.getRawAuthority();
        Matcher granted = PRE_AUTHENTICATED.matcher(url.getRawPath());
        if (granted.matches()) {
            String namespace = Urls.decode(granted.group(2));
            String bucket = Urls.decode(granted.group(3));
            if (use.isFolder() && !url.getRawPath().endsWith("/")) {
                throw invalid(
                        "A pre-authenticated URL serves for a dump only if it ends in a slash.",
                        "Use one for a prefix.");
            }
            // All of a region's customers share one host, and any of them can hand out such a URL.
            if (use == Use.DUMP || use == Use.EXPORT) {
                caller.guard().checkBucket("oci://" + namespace + "/" + bucket);
            }
            return in(
                    new Login(
                            "%s/p/***/n/%s/b/%s/o".formatted(origin, namespace, bucket),
                            Http.Signer.NONE,
                            http -> new PreAuthenticatedBucket(http, origin, granted.group(1), namespace, bucket)),
                    Urls.decode(granted.group(4)),
                    use);
        }
        if (use != Use.IMPORT) {
            throw invalid(
                    "Only an import can use %s, which is not a pre-authenticated URL of OCI."
                            .formatted(Urls.shown(location)),
                    "Use a folder, or a bucket with s3BucketName, azureContainerName or osBucketName.");
        }
        String path = Urls.shown(url.toString()).substring(origin.length()).replaceFirst("/+$", "");
        int slash = path.lastIndexOf('/');
        return new Place(
                cancellation -> new ObjectStore(
                        new WebFile(new Http(Http.Signer.NONE, tuning, cancellation), url, caller.guard()),
                        "",
                        origin + path.substring(0, Math.max(slash, 0)),
                        progressRoot),
                slash < 0 ? "index" : Urls.decode(path.substring(slash + 1)).replace('/', '_'),
                false);
    }

    private Place in(Login login, String location, Use use) {
        String key = location.replaceFirst("^/+", "");
        key = use.isFolder() && !key.isEmpty() && !key.endsWith("/") ? key + "/" : key;
        // A server that tidies the path would let these lead into another bucket.
        if (key.contains("//")
                || Stream.of(key.split("[/\\\\]")).anyMatch(part -> part.equals(".") || part.equals(".."))
                || key.chars().anyMatch(Character::isISOControl)) {
            throw invalid("A name in a bucket cannot hold //, a part . or .., or a control character.", "Correct it.");
        }
        String prefix = key.substring(0, key.lastIndexOf('/') + 1);
        if (!use.isFolder() && key.equals(prefix)) {
            throw invalid(
                    "%s/%s is a prefix.".formatted(login.shown(), key),
                    "Name a file; an import also takes prefix/*.csv.");
        }
        return new Place(
                cancellation -> new ObjectStore(
                        login.bucket().apply(new Http(login.signer(), tuning, cancellation)),
                        prefix,
                        (login.shown() + "/" + prefix).replaceFirst("/$", ""),
                        progressRoot),
                key.substring(prefix.length()),
                true);
    }

    private static RookeryException invalid(String problem, String advice) {
        return new RookeryException(ErrorCode.INVALID_ARGUMENT, problem, advice);
    }
}
