package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.Json;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The variables of one caller's environment that a service may need: the master password, the SSH agent, and
 * what opens object storage. They are never written down; a task stores a {@link Receipt} instead.
 *
 * @param id by which {@link Unlocked} knows this set; empty before that
 */
public record Credentials(String id, Map<String, Secret> variables) {
    public static final String MASTER_PASSWORD = "ROOKERY_MASTER_PASSWORD";

    public static final String SSH_AGENT = "SSH_AUTH_SOCK";

    /** These expire and are issued anew, and the storage that they open stays the same. */
    private static final List<String> RENEWABLE = List.of(
            MASTER_PASSWORD,
            SSH_AGENT,
            "AWS_ACCESS_KEY_ID",
            "AWS_SECRET_ACCESS_KEY",
            "AWS_SESSION_TOKEN",
            "AZURE_STORAGE_KEY",
            "AZURE_STORAGE_SAS_TOKEN");

    /** These say which storage is meant. */
    private static final List<String> PLACING = List.of(
            "AWS_REGION",
            "AWS_DEFAULT_REGION",
            "AWS_PROFILE",
            "AWS_ENDPOINT_URL",
            "AWS_ENDPOINT_URL_S3",
            "AWS_CONFIG_FILE",
            "AWS_SHARED_CREDENTIALS_FILE",
            "AZURE_STORAGE_ACCOUNT",
            "AZURE_STORAGE_CONNECTION_STRING");

    /**
     * What a task needs in order to get its variables again from {@link Unlocked#redeem}. It holds no value.
     *
     * @param place a digest of the variables that say which storage is meant
     */
    public record Receipt(String id, List<String> names, String place) {}

    public Credentials {
        variables = Map.copyOf(variables);
    }

    /** Takes the listed variables and no other. An empty one counts as unset. */
    public static Credentials of(Map<String, String> environment) {
        return new Credentials(
                "",
                Stream.concat(RENEWABLE.stream(), PLACING.stream())
                        .filter(name -> !environment.getOrDefault(name, "").isEmpty())
                        .collect(Collectors.toMap(
                                name -> name, name -> new Secret(environment.getOrDefault(name, "")))));
    }

    public Optional<Secret> get(String name) {
        return Optional.ofNullable(variables.get(name));
    }

    /** Narrows the set, so that a task waits only for what it uses: {@code only(name -> name.startsWith("AWS_"))}. */
    public Credentials only(Predicate<String> names) {
        SortedMap<String, Secret> kept = new TreeMap<>(variables);
        kept.keySet().removeIf(names.negate());
        return new Credentials(id, kept);
    }

    public Receipt receipt() {
        String place = Json.MAPPER.writeValueAsString(only(PLACING::contains).revealed());
        return new Receipt(
                id,
                variables.keySet().stream()
                        .filter(name -> !name.equals(MASTER_PASSWORD) && !name.equals(SSH_AGENT))
                        .sorted()
                        .toList(),
                Base64.getEncoder().encodeToString(WrappedKey.sha256(place.getBytes(UTF_8))));
    }

    /** The values in clear, by name. */
    public SortedMap<String, String> revealed() {
        SortedMap<String, String> clear = new TreeMap<>();
        variables.forEach((name, value) -> clear.put(name, value.reveal()));
        return clear;
    }
}
