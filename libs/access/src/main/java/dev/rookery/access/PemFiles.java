package dev.rookery.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CRL;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Reads TLS certificates, revocation lists and keys from PEM files. */
public final class PemFiles {
    private PemFiles() {}

    private interface Decoder<T> {
        Collection<? extends T> decode(InputStream pem) throws IOException, GeneralSecurityException;
    }

    public static List<Certificate> certificates(Path file) {
        return read(
                file,
                "certificate",
                pem -> CertificateFactory.getInstance("X.509").generateCertificates(withoutKeys(pem)));
    }

    public static List<CRL> revocationLists(Path file) {
        return read(
                file,
                "revocation list",
                pem -> CertificateFactory.getInstance("X.509").generateCRLs(pem));
    }

    public static PrivateKey privateKey(Path file) {
        return PemFiles.<PrivateKey>read(file, "private key without a passphrase", PrivateKeys::decode)
                .getFirst();
    }

    /** What proves one side's identity in a handshake. */
    public static KeyManager[] identity(Path certificateFile, Path keyFile)
            throws GeneralSecurityException, IOException {
        char[] noPassword = {};
        KeyStore store = emptyStore();
        store.setKeyEntry(
                "identity",
                privateKey(keyFile),
                noPassword,
                certificates(certificateFile).toArray(Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, noPassword);
        return factory.getKeyManagers();
    }

    /** A client's TLS: it trusts the named authorities, or else the JDK's, and proves itself with {@code identityFile}. */
    public static SSLContext clientContext(Optional<String> caFile, Optional<String> identityFile) {
        try {
            KeyStore authorities = null;
            if (caFile.isPresent()) {
                authorities = emptyStore();
                for (Certificate authority : certificates(UserPaths.absolute(caFile.get()))) {
                    authorities.setCertificateEntry("authority-" + authorities.size(), authority);
                }
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(authorities);
            Path own = identityFile.map(UserPaths::absolute).orElse(null);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(own == null ? null : identity(own, own), trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION, "TLS cannot be set up: " + e.getMessage(), "Check the PEM files.", e);
        }
    }

    // One file may hold both a certificate and its key, as MongoDB's does.
    private static InputStream withoutKeys(InputStream pem) throws IOException {
        String text = new String(pem.readAllBytes(), ISO_8859_1);
        return new ByteArrayInputStream(
                text.replaceAll("(?s)-----BEGIN [A-Z ]*KEY-----.*?-----END [A-Z ]*KEY-----\\s*", "")
                        .getBytes(ISO_8859_1));
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static <T> List<T> read(Path file, String what, Decoder<T> decoder) {
        try (InputStream pem = Files.newInputStream(file)) {
            List<T> items = List.copyOf(decoder.decode(pem));
            if (items.isEmpty()) {
                throw new GeneralSecurityException("nothing found");
            }
            return items;
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        } catch (GeneralSecurityException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "%s holds no %s.".formatted(file, what),
                    "Name a PEM file that does.",
                    e);
        }
    }

    /** Apart, so that Bouncy Castle loads only when there is a key to read. */
    private static final class PrivateKeys {
        static List<PrivateKey> decode(InputStream pem) throws IOException {
            PEMParser parser = new PEMParser(new InputStreamReader(pem, US_ASCII));
            List<PrivateKey> keys = new ArrayList<>();
            for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
                if ((item instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : item) instanceof PrivateKeyInfo key) {
                    keys.add(new JcaPEMKeyConverter().getPrivateKey(key));
                }
            }
            return keys;
        }
    }
}
