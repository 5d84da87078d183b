package dev.rookery.gateway.http;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import inet.ipaddr.IPAddress;
import inet.ipaddr.IPAddressString;
import inet.ipaddr.IPAddressStringParameters;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells who is calling: the TCP peer, or behind a trusted proxy the address that it vouches for. */
final class ClientAddress {
    private static final IPAddressStringParameters PLAIN = new IPAddressStringParameters.Builder()
            .allowEmpty(false)
            .allowAll(false)
            .allowSingleSegment(false)
            .allow_inet_aton(false)
            .setRangeOptions(IPAddressStringParameters.RangeParameters.NO_RANGE)
            .toParams();

    private final List<IPAddress> proxies;

    ClientAddress(List<String> trustedProxies) {
        proxies = trustedProxies.stream().map(ClientAddress::network).toList();
    }

    String of(InetAddress peer, List<String> forwardedFor) {
        if (peer.isLoopbackAddress() && proxies.isEmpty()) {
            return HttpSettings.DEFAULT_HOST;
        }
        IPAddress client = plain(requireNonNull(parse(text(peer))));
        // Each proxy appends on the right, and only what a trusted one wrote can be believed.
        for (String entry : List.of(String.join(",", forwardedFor).split(",")).reversed()) {
            IPAddress named = parse(entry.strip());
            if (named == null || named.isPrefixed() || !isProxy(client)) {
                break;
            }
            client = plain(named);
        }
        return client.toCanonicalString();
    }

    static String text(InetAddress address) {
        return requireNonNull(parse(address.getHostAddress().replaceFirst("%.*", "")))
                .toCanonicalString();
    }

    private boolean isProxy(IPAddress address) {
        return proxies.stream()
                .anyMatch(proxy -> proxy.contains(address) || (proxy.isLoopback() && address.isLoopback()));
    }

    private static IPAddress plain(IPAddress address) {
        IPAddress unwrapped = address.isIPv6() && address.toIPv6().isIPv4Mapped() ? address.toIPv4() : address;
        return unwrapped.isLoopback() ? requireNonNull(parse(HttpSettings.DEFAULT_HOST)) : unwrapped;
    }

    private static @Nullable IPAddress parse(String text) {
        return new IPAddressString(text, PLAIN).getAddress();
    }

    private static IPAddress network(String text) {
        IPAddress network = parse(text);
        if (network == null || Integer.valueOf(0).equals(network.getNetworkPrefixLength())) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "--trustedProxies cannot take " + text + ".",
                    "Give IP addresses or CIDR networks narrower than /0.");
        }
        return network.isPrefixed() ? network.toPrefixBlock() : network;
    }
}
