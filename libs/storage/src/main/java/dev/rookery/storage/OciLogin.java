package dev.rookery.storage;

import static dev.rookery.storage.Caller.first;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.PemFiles;
import dev.rookery.access.UserPaths;
import dev.rookery.transfer.option.StorageOptions;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.Signature;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Finds an OCI bucket's region and key in the OCI config file. */
final class OciLogin {
    private OciLogin() {}

    static Login of(StorageOptions.Oci options, Caller caller) {
        String shown = "oci://" + (options.namespace().isEmpty() ? "" : options.namespace() + "/") + options.bucket();
        caller.guard().checkBucket(shown);
        Path file = caller.file(options.configFile(), "~/.oci/config");
        String name = first(options.profile(), "DEFAULT");
        Map<String, String> own = Caller.section(file, name);
        Map<String, String> inherited = own.isEmpty() ? own : Caller.section(file, "DEFAULT");
        UnaryOperator<String> setting = key -> {
            String value = first(own.getOrDefault(key, ""), inherited.getOrDefault(key, ""));
            if (value.isEmpty()) {
                throw Caller.misconfigured(
                        "The profile %s in %s has no %s.".formatted(name, file, key),
                        "Add it, or name another with ociProfile and ociConfigFile.");
            }
            return value;
        };
        // A config file that the call names is the caller's word, and so are the files that it names.
        Function<String, Path> path = options.configFile().isEmpty() ? UserPaths::absolute : caller.allowedFile();
        String origin = "https://objectstorage." + Caller.region(setting.apply("region")) + ".oraclecloud.com";
        String keyId = options.securityToken()
                ? "ST$"
                        + Caller.text(path.apply(setting.apply("security_token_file")))
                                .strip()
                : setting.apply("tenancy") + "/" + setting.apply("user") + "/" + setting.apply("fingerprint");
        Caller.headerSafe(keyId, "The OCI key id or security token");
        PrivateKey key = PemFiles.privateKey(path.apply(setting.apply("key_file")));
        return new Login(
                shown,
                request -> sign(request, keyId, key),
                http -> new OciBucket(http, origin, options.namespace(), options.bucket()));
    }

    /** OCI's request signature. Object Storage wants the body signed in a POST, and not in the PUT of an object or part. */
    private static Map<String, String> sign(Request request, String keyId, PrivateKey key) {
        URI uri = request.uri();
        Map<String, String> headers = new LinkedHashMap<>();
        headers.put("date", Http.now());
        headers.put(
                "(request-target)",
                request.method().toLowerCase(Locale.ROOT) + " " + uri.getRawPath()
                        + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()));
        headers.put("host", uri.getRawAuthority());
        if (request.method().equals("POST")) {
            headers.put("content-length", String.valueOf(request.body().length));
            headers.put("content-type", request.headers().getOrDefault("content-type", ""));
            headers.put("x-content-sha256", request.digest("SHA-256"));
        }
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(key);
            signature.update(headers.entrySet().stream()
                    .map(header -> header.getKey() + ": " + header.getValue())
                    .collect(Collectors.joining("\n"))
                    .getBytes(UTF_8));
            headers.put(
                    "authorization",
                    "Signature version=\"1\",keyId=\"%s\",algorithm=\"rsa-sha256\",headers=\"%s\",signature=\"%s\""
                            .formatted(
                                    keyId,
                                    String.join(" ", headers.keySet()),
                                    Base64.getEncoder().encodeToString(signature.sign())));
        } catch (GeneralSecurityException e) {
            throw Caller.misconfigured("The OCI key_file holds no RSA key.", "Name the key of the API key pair.");
        }
        headers.remove("(request-target)");
        return headers;
    }
}
