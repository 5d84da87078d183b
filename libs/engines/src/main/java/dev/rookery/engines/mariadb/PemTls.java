package dev.rookery.engines.mariadb;

import dev.rookery.access.PemFiles;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.ServerOptions;
import dev.rookery.access.uri.SslMode;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.CertStore;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.HostAddress;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.plugin.TlsSocketPlugin;

/** The URI's TLS options as a driver plug-in, since the driver reads neither PEM keys nor revocation lists. */
public final class PemTls implements TlsSocketPlugin {
    private static final String TYPE = "ROOKERY";
    private static final String URI_OPTION = "rookeryUri";

    public PemTls() {}

    static Map<String, String> driverOptions(ConnectionUri uri, ServerOptions options) {
        Map<String, String> driver = new HashMap<>(Map.of("tlsSocketType", TYPE, URI_OPTION, uri.toString()));
        driver.put(
                "sslMode",
                switch (options.sslMode()) {
                    case DISABLED -> "disable";
                    // With a trust manager that checks nothing, "allow" is TLS if the server offers it.
                    case PREFERRED -> uri.address() instanceof Address.UnixSocket ? "disable" : "allow";
                    case REQUIRED -> "trust";
                    case VERIFY_CA -> "verify-ca";
                    case VERIFY_IDENTITY -> "verify-full";
                });
        if (!options.tlsVersions().isEmpty()) {
            driver.put("enabledSslProtocolSuites", String.join(",", options.tlsVersions()));
        }
        if (!options.ciphers().isEmpty()) {
            driver.put(
                    "enabledSslCipherSuites",
                    options.ciphers().stream().map(PemTls::javaCipher).collect(Collectors.joining(",")));
        }
        return driver;
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public TrustManager[] getTrustManager(Configuration configuration, ExceptionFactory errors, HostAddress host)
            throws SQLException {
        ServerOptions options = options(configuration);
        if (options.sslMode().compareTo(SslMode.VERIFY_CA) < 0) {
            return new TrustManager[] {new AnyCertificate()};
        }
        try {
            PKIXBuilderParameters trust = new PKIXBuilderParameters(authorities(options), null);
            List<CRL> revoked = read(options.crlFile(), options.crlFolder(), PemFiles::revocationLists);
            // Only the given lists are consulted; nothing is fetched.
            trust.setRevocationEnabled(!revoked.isEmpty());
            trust.addCertStore(CertStore.getInstance("Collection", new CollectionCertStoreParameters(revoked)));
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(new CertPathTrustManagerParameters(trust));
            return factory.getTrustManagers();
        } catch (GeneralSecurityException | RookeryException e) {
            throw unusable(e);
        }
    }

    @Override
    public KeyManager[] getKeyManager(Configuration configuration, ExceptionFactory errors) throws SQLException {
        ServerOptions options = options(configuration);
        try {
            return options.certificate() == null || options.key() == null
                    ? new KeyManager[0]
                    : PemFiles.identity(options.certificate(), options.key());
        } catch (GeneralSecurityException | IOException | RookeryException e) {
            throw unusable(e);
        }
    }

    private static ServerOptions options(Configuration configuration) {
        return ServerOptions.of(
                ConnectionUri.parse(configuration.nonMappedOptions().getProperty(URI_OPTION)));
    }

    /** The named authorities, or the JDK's own when none is named. */
    private static Set<TrustAnchor> authorities(ServerOptions options) throws GeneralSecurityException {
        List<java.security.cert.Certificate> certificates =
                read(options.caFile(), options.caFolder(), PemFiles::certificates);
        if (certificates.isEmpty()) {
            TrustManagerFactory system = TrustManagerFactory.getInstance("PKIX");
            system.init((KeyStore) null);
            certificates = List.of(((X509TrustManager) system.getTrustManagers()[0]).getAcceptedIssuers());
        }
        return certificates.stream()
                .map(certificate -> new TrustAnchor((X509Certificate) certificate, null))
                .collect(Collectors.toSet());
    }

    /** A folder may hold other files too, but must hold one of the kind. */
    private static <T> List<T> read(@Nullable Path file, @Nullable Path folder, Function<Path, List<T>> reader) {
        List<T> items = new ArrayList<>();
        if (folder != null) {
            RookeryException lastRefusal =
                    new RookeryException(ErrorCode.BAD_CONFIGURATION, folder + " is empty.", "Name another folder.");
            try (Stream<Path> entries = Files.list(folder)) {
                for (Path entry : entries.toList()) {
                    try {
                        items.addAll(reader.apply(entry));
                    } catch (RookeryException anotherKind) {
                        lastRefusal = anotherKind;
                    }
                }
            } catch (IOException e) {
                throw RookeryException.io("list", folder, e);
            }
            if (items.isEmpty()) {
                throw lastRefusal;
            }
        }
        if (file != null) {
            items.addAll(reader.apply(file));
        }
        return items;
    }

    /** Takes a cipher's standard name, or OpenSSL's, which is the one in MariaDB's manual. */
    private static String javaCipher(String name) {
        return Stream.of(((SSLSocketFactory) SSLSocketFactory.getDefault()).getSupportedCipherSuites())
                .filter(standard -> essence(standard).equals(essence(name)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the ssl-cipher " + name + " is not available"));
    }

    private static String essence(String cipher) {
        return cipher.toUpperCase(Locale.ROOT).replaceAll("^TLS_|WITH|CBC|(?<=POLY1305)_SHA256|[-_]", "");
    }

    private static SQLException unusable(Exception cause) {
        String reason =
                cause instanceof RookeryException known ? known.failure().problem() : cause.toString();
        return new SQLException(reason, "08000", cause);
    }
}
