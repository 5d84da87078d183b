package dev.rookery.testing;

import java.nio.file.Path;

/** A certificate authority made by OpenSSL, so that tests read PEM files as users have them. */
public record TestCertificates(Path folder) {
    /**
     * Makes {@code ca}, an unrelated {@code other-ca}, and under {@code ca} a {@code server} certificate for localhost
     * and a {@code client} one; and the lists {@code clean.crl} and {@code revoked.crl}, which revokes the server.
     */
    public static TestCertificates in(Path folder) {
        TestingRookery.Finished made =
                TestingRookery.finish(new ProcessBuilder("sh", "-e").directory(folder.toFile()), """
                for ca in ca other-ca; do
                  openssl req -x509 -newkey rsa:2048 -nodes -keyout $ca.key -out $ca.pem -subj /CN=$ca -days 2
                done
                for name in server client; do
                  openssl genrsa -traditional -out $name.key 2048
                  openssl req -x509 -key $name.key -CA ca.pem -CAkey ca.key -out $name.pem -subj /CN=$name -days 2 \\
                    -addext subjectAltName=DNS:localhost -addext basicConstraints=CA:FALSE
                done
                printf '[ca]\\ndefault_ca=own\\n[own]\\ndatabase=index\\ndefault_md=sha256\\ndefault_crl_days=2\\n' >config
                touch index
                ca='openssl ca -config config -cert ca.pem -keyfile ca.key'
                $ca -gencrl -out clean.crl
                $ca -revoke server.pem
                $ca -gencrl -out revoked.crl
                """);
        if (made.exitCode() != 0) {
            throw new IllegalStateException(made.err());
        }
        return new TestCertificates(folder);
    }

    public Path file(String name) {
        return folder.resolve(name);
    }
}
