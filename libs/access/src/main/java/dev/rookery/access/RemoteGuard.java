package dev.rookery.access;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The one check of every host and bucket that a caller names, and the operator's lists of them. Thread-safe. */
public final class RemoteGuard {
    private static final Pattern BUCKET = Pattern.compile(
            "s3://\\w[\\w.-]{1,254}|azure://[a-z0-9]{3,24}/[a-z0-9$][a-z0-9-]{2,62}|oci://(\\w[\\w-]*/)?\\w[\\w.-]{0,255}");
    private static final Pattern METADATA = Pattern.compile(
            "169\\.254\\..*|100\\.100\\.100\\.200|metadata(\\.google\\.internal)?\\.?|\\[(fe80|fd00:ec2):.*");

    private final SettingsStore settings;

    public RemoteGuard(SettingsStore settings) {
        this.settings = settings;
    }

    /** The failure names only the origin, since the rest of a URL may be a token. */
    public void checkHost(URI url) {
        String origin = origin(url);
        if (!settings.get().allowedHosts().contains(origin)) {
            throw notAllowed(origin + " is not an allowed host.", "--addHosts=" + origin);
        }
    }

    /** @param bucket such as {@code s3://name} */
    public void checkBucket(String bucket) {
        if (!settings.get().allowedBuckets().contains(bucket(bucket))) {
            throw notAllowed(bucket + " is not an allowed bucket.", "--addBuckets=" + bucket);
        }
    }

    /** Returns the entry as stored. */
    public String changeHost(String typed, boolean allow) {
        try {
            URI url = new URI(typed.contains("://") ? typed : "https://" + typed);
            String origin = origin(url);
            if (url.getRawQuery() != null || url.getRawPath().length() > 1) {
                throw invalid("A host has no path, and all of it would be allowed.", "Write only " + origin + ".");
            }
            return change("allowedHosts", Settings::allowedHosts, origin, allow);
        } catch (URISyntaxException e) {
            throw notAHost();
        }
    }

    /** Returns the entry as stored. */
    public String changeBucket(String typed, boolean allow) {
        return change("allowedBuckets", Settings::allowedBuckets, bucket(typed.replaceFirst("/$", "")), allow);
    }

    private String change(String key, Function<Settings, List<String>> list, String entry, boolean allow) {
        settings.change(stored -> {
            List<String> entries = new ArrayList<>(list.apply(settings.get()));
            if (!entries.remove(entry) && !allow) {
                throw new RookeryException(
                        ErrorCode.NOT_FOUND, entry + " is not allowed now.", "`rookery setup --show` lists what is.");
            }
            if (allow) {
                entries.add(entry);
            }
            entries.forEach(stored.putArray(key)::add);
        });
        return entry;
    }

    private static String origin(URI url) {
        String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT);
        if (url.getHost() == null
                || url.getRawUserInfo() != null
                || url.getPort() > 65_535
                || !scheme.matches("https?")) {
            throw notAHost();
        }
        String host = url.getHost().toLowerCase(Locale.ROOT);
        if (METADATA.matcher(host).matches()) {
            throw invalid(host + " is a cloud's metadata address, which Rookery never calls.", "Name another host.");
        }
        boolean usualPort = url.getPort() < 0 || url.getPort() == (scheme.equals("https") ? 443 : 80);
        return scheme + "://" + host + (usualPort ? "" : ":" + url.getPort());
    }

    private static String bucket(String typed) {
        if (!BUCKET.matcher(typed).matches()) {
            throw invalid(
                    "\"%.100s\" is not a bucket.".formatted(typed.split("[?=]", -1)[0]),
                    "Buckets are s3://name, azure://account/container, and oci://name or oci://namespace/name.");
        }
        return typed;
    }

    private static RookeryException notAHost() {
        return invalid(
                "That is not an http or https address without a user name.",
                "Write it like files.example.com or http://127.0.0.1:9000.");
    }

    private static RookeryException invalid(String problem, String advice) {
        return new RookeryException(ErrorCode.INVALID_ARGUMENT, problem, advice);
    }

    private static RookeryException notAllowed(String problem, String flag) {
        return new RookeryException(
                ErrorCode.PATH_NOT_ALLOWED, problem, "Ask the user to run `rookery setup " + flag + "`.");
    }
}
