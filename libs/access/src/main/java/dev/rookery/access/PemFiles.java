package dev.rookery.access;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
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
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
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
                pem -> CertificateFactory.getInstance("X.509").generateCertificates(pem));
    }

    public static List<CRL> revocationLists(Path file) {
        return read(
                file,
                "revocation list",
                pem -> CertificateFactory.getInstance("X.509").generateCRLs(pem));
    }

    /** What proves one side's identity in a handshake. */
    public static KeyManager[] identity(Path certificateFile, Path keyFile)
            throws GeneralSecurityException, IOException {
        char[] noPassword = {};
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                "identity",
                PemFiles.<PrivateKey>read(keyFile, "private key without a passphrase", PrivateKeys::decode)
                        .getFirst(),
                noPassword,
                certificates(certificateFile).toArray(Certificate[]::new));
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, noPassword);
        return factory.getKeyManagers();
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
