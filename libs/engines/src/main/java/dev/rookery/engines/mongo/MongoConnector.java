package dev.rookery.engines.mongo;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.rookery.access.PemFiles;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.tunnel.Route;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** From a URI to a client. */
final class MongoConnector {
    private MongoConnector() {}

    static MongoClient connect(Endpoint endpoint, Route route) {
        ConnectionUri uri = endpoint.uri().withoutTunnel();
        Map<String, String> options = new TreeMap<>(uri.options());
        options.remove("connect-timeout");
        // The Java driver leaves these two to the JVM's settings.
        Optional<String> caFile = Optional.ofNullable(options.remove("tlscafile"));
        Optional<String> identityFile = Optional.ofNullable(options.remove("tlscertificatekeyfile"));
        options.putIfAbsent("appname", "rookery");
        options.putIfAbsent(
                "connecttimeoutms", Long.toString(uri.connectTimeout().toMillis()));
        options.putIfAbsent(
                "serverselectiontimeoutms", Long.toString(uri.connectTimeout().toMillis()));
        Address address = uri.address();
        Optional<InetSocketAddress> entrance = route.entrance();
        if (entrance.isPresent()) {
            // The driver would go on to the other members, which the tunnel does not lead to.
            options.put("directconnection", "true");
            address = new Address.Tcp(
                    ((Address.Tcp) address).host(), entrance.get().getPort());
        }
        String password = endpoint.password().reveal().isEmpty()
                ? ""
                : ":" + encode(endpoint.password().reveal());
        String text = "%s://%s%s/%s?%s"
                .formatted(
                        uri.scheme(),
                        uri.user().isEmpty() ? "" : encode(uri.user()) + password + "@",
                        address,
                        encode(uri.schema()),
                        options.entrySet().stream()
                                .map(option -> option.getKey() + "=" + encode(option.getValue()))
                                .collect(Collectors.joining("&")));
        MongoClientSettings.Builder settings =
                MongoClientSettings.builder().applyConnectionString(new ConnectionString(text));
        // The server keeps its name, against which TLS is checked.
        entrance.ifPresent(local -> settings.inetAddressResolver(host ->
                List.of(InetAddress.getByAddress(host, local.getAddress().getAddress()))));
        if (caFile.isPresent() || identityFile.isPresent()) {
            settings.applyToSslSettings(tls -> tls.enabled(true).context(PemFiles.clientContext(caFile, identityFile)));
        }
        return MongoClients.create(settings.build());
    }

    // In a user or a password, the driver takes a plus sign for itself.
    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
