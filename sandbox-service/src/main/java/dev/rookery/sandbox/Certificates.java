package dev.rookery.sandbox;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.stream.Stream;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;

/** A sandbox's own certificate authority, and the server and client certificates that it signs. */
final class Certificates {
    private static final Duration VALIDITY = Duration.ofDays(3650);

    private final Path folder;
    private final KeyPair authority = newKeys();

    private Certificates(Path folder) throws GeneralSecurityException {
        this.folder = folder;
    }

    static void write(Path folder, Network network) throws IOException {
        try {
            new Certificates(folder).writeAll(network);
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException("Every JDK has RSA and SHA-256", e);
        }
    }

    private void writeAll(Network network) throws IOException, GeneralSecurityException, OperatorCreationException {
        save(
                "ca",
                authority,
                draft("ca", authority)
                        .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                        .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign)));
        GeneralName[] names = Stream.of("localhost", "127.0.0.1", "::1", network.host())
                .distinct()
                .map(name ->
                        new GeneralName(IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .toArray(GeneralName[]::new);
        KeyPair server = newKeys();
        save(
                "server",
                server,
                leaf("server", server, KeyPurposeId.id_kp_serverAuth)
                        .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names)));
        KeyPair client = newKeys();
        save("client", client, leaf("client", client, KeyPurposeId.id_kp_clientAuth));
    }

    private X509v3CertificateBuilder leaf(String role, KeyPair keys, KeyPurposeId purpose)
            throws IOException, GeneralSecurityException {
        return draft(role, keys)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose));
    }

    private X509v3CertificateBuilder draft(String role, KeyPair keys) throws IOException, GeneralSecurityException {
        // A client's clock may be a little behind.
        Instant from = Instant.now().minus(Duration.ofHours(1));
        JcaX509ExtensionUtils identifiers = new JcaX509ExtensionUtils();
        return new JcaX509v3CertificateBuilder(
                        name("ca"),
                        new BigInteger(127, new SecureRandom()),
                        Date.from(from),
                        Date.from(from.plus(VALIDITY)),
                        name(role),
                        keys.getPublic())
                .addExtension(
                        Extension.subjectKeyIdentifier, false, identifiers.createSubjectKeyIdentifier(keys.getPublic()))
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        identifiers.createAuthorityKeyIdentifier(authority.getPublic()));
    }

    private void save(String role, KeyPair keys, X509v3CertificateBuilder certificate)
            throws IOException, OperatorCreationException {
        byte[] signed = certificate
                .build(new JcaContentSignerBuilder("SHA256withRSA").build(authority.getPrivate()))
                .getEncoded();
        Files.writeString(folder.resolve(role + "-cert.pem"), pem("CERTIFICATE", signed));
        Folders.writePrivate(
                folder.resolve(role + "-key.pem"),
                pem("PRIVATE KEY", keys.getPrivate().getEncoded()));
    }

    private X500Name name(String role) {
        return new X500Name("CN=Rookery sandbox " + folder.getFileName() + " " + role);
    }

    private static KeyPair newKeys() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return generator.generateKeyPair();
    }

    private static String pem(String type, byte[] content) throws IOException {
        StringWriter text = new StringWriter();
        try (PemWriter writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(type, content));
        }
        return text.toString();
    }
}
