package dev.rookery.storage;

import static dev.rookery.storage.Caller.first;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.transfer.option.StorageOptions;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Finds a container's account and key or token in the options, the caller's environment and Azure's config file. */
final class AzureLogin {
    private static final String PUBLIC_CLOUD = "core.windows.net";

    private record Proof(String token, String key) {}

    private AzureLogin() {}

    static Login of(StorageOptions.Azure options, Caller caller) {
        Map<String, String> config = Caller.section(caller.file(options.configFile(), "~/.azure/config"), "storage");
        // What the environment says of the account is never mixed with what the file says.
        boolean fromEnvironment = options.configFile().isEmpty()
                && !first(caller.variable("AZURE_STORAGE_CONNECTION_STRING"), caller.variable("AZURE_STORAGE_ACCOUNT"))
                        .isEmpty();
        Map<String, String> connection = connectionString(
                fromEnvironment
                        ? caller.variable("AZURE_STORAGE_CONNECTION_STRING")
                        : config.getOrDefault("connection_string", ""),
                options.account());
        String account = first(
                options.account(),
                connection.getOrDefault("AccountName", ""),
                fromEnvironment ? caller.variable("AZURE_STORAGE_ACCOUNT") : config.getOrDefault("account", ""));
        if (account.isEmpty()) {
            throw Caller.misconfigured(
                    "No Azure storage account is named.",
                    "Set the option azureStorageAccount, or AZURE_STORAGE_CONNECTION_STRING where Rookery is started.");
        }
        String shown = "azure://" + account + "/" + options.container();
        caller.guard().checkBucket(shown);
        String address = endpoint(connection, account, caller) + "/" + options.container();
        // The first source that has a token or a key counts.
        Proof proof = Stream.of(
                        new Proof(caller.sasToken().reveal(), ""),
                        new Proof(
                                connection.getOrDefault("SharedAccessSignature", ""),
                                connection.getOrDefault("AccountKey", "")),
                        options.configFile().isEmpty()
                                ? new Proof(
                                        caller.variable("AZURE_STORAGE_SAS_TOKEN"),
                                        caller.variable("AZURE_STORAGE_KEY"))
                                : new Proof("", ""),
                        new Proof(config.getOrDefault("sas_token", ""), config.getOrDefault("key", "")))
                .filter(found -> !first(found.token(), found.key()).isEmpty())
                .findFirst()
                .orElseThrow(() -> Caller.misconfigured(
                        "There is no key or token for the Azure storage account " + account + ".",
                        "Set AZURE_STORAGE_KEY or AZURE_STORAGE_SAS_TOKEN where Rookery is started."));
        String token =
                Urls.parse("?" + proof.token().strip().replaceFirst("^\\?", "")).getRawQuery();
        Http.Signer signer = token.isEmpty() ? signer(account, key(proof.key())) : Http.Signer.NONE;
        return new Login(shown, signer, http -> new AzureContainer(http, address, token));
    }

    /** Empty if it is about another account than the one that is asked for. */
    private static Map<String, String> connectionString(String text, String wanted) {
        Map<String, String> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String part : text.split(";")) {
            String[] pair = part.strip().split("=", 2);
            if (pair.length == 2) {
                parts.put(pair[0], pair[1]);
            }
        }
        String endpoint = parts.getOrDefault("BlobEndpoint", "");
        if (endpoint.matches("https://\\w+\\.blob\\..*")) {
            parts.putIfAbsent("AccountName", endpoint.substring("https://".length(), endpoint.indexOf('.')));
        }
        return wanted.isEmpty() || wanted.equals(parts.getOrDefault("AccountName", wanted)) ? parts : Map.of();
    }

    private static String endpoint(Map<String, String> connection, String account, Caller caller) {
        String usual = "https://" + account + ".blob." + PUBLIC_CLOUD;
        String named = connection.getOrDefault(
                "BlobEndpoint",
                connection.getOrDefault("DefaultEndpointsProtocol", "https") + "://" + account + ".blob."
                        + connection.getOrDefault("EndpointSuffix", PUBLIC_CLOUD));
        return named.equals(usual) || named.equals(usual + "/") ? usual : caller.allowedEndpoint(named);
    }

    private static SecretKeySpec key(String base64) {
        try {
            return new SecretKeySpec(Base64.getDecoder().decode(base64), "HmacSHA256");
        } catch (IllegalArgumentException e) {
            throw Caller.misconfigured("The Azure storage key is not Base64.", "Copy it again.");
        }
    }

    /** Azure's Shared Key scheme. */
    private static Http.Signer signer(String account, SecretKeySpec key) {
        return request -> {
            SortedMap<String, String> headers = new TreeMap<>(request.headers());
            headers.put("x-ms-date", Http.now());
            headers.put("content-length", request.body().length == 0 ? "" : String.valueOf(request.body().length));
            StringJoiner signed = new StringJoiner("\n").add(request.method());
            Stream.of(
                            "content-encoding",
                            "content-language",
                            "content-length",
                            "content-md5",
                            "content-type",
                            "date",
                            "if-modified-since",
                            "if-match",
                            "if-none-match",
                            "if-unmodified-since",
                            "range")
                    .forEach(name -> signed.add(headers.getOrDefault(name, "")));
            headers.tailMap("x-ms-").forEach((name, value) -> signed.add(name + ":" + value));
            signed.add("/" + account + request.uri().getRawPath());
            request.query().forEach((name, value) -> signed.add(name + ":" + value));
            try {
                Mac mac = Mac.getInstance(key.getAlgorithm());
                mac.init(key);
                String signature = Base64.getEncoder()
                        .encodeToString(mac.doFinal(signed.toString().getBytes(UTF_8)));
                headers.put("authorization", "SharedKey " + account + ":" + signature);
                return headers;
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException(e);
            }
        };
    }
}
