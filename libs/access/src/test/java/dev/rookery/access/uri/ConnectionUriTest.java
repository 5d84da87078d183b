package dev.rookery.access.uri;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionUriTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app@DB.Example                                   | mariadb://app@db.example:3306
            ' MySQL://App:pw@localhost:3307/Shop/ '          | mariadb://App@localhost:3307/Shop
            a%40b:p@ss@[::1]/                                | mariadb://a%40b@[::1]:3306
            app@(/run/db.sock)/shop                          | mariadb://app@%2Frun%2Fdb.sock/shop
            app@%2frun%2fdb.sock/sh%6Fp                      | mariadb://app@%2Frun%2Fdb.sock/shop
            a+b@h?SSL-Mode=required&connect-timeout=5        | mariadb://a%2Bb@h:3306?connect-timeout=5&ssl-mode=REQUIRED
            u@h?ssl=true                                     | mariadb://u@h:3306?ssl-mode=REQUIRED
            u@h?ssl-ca=(/a&b/ca.pem)                         | mariadb://u@h:3306?ssl-ca=%2Fa%26b%2Fca.pem
            Postgres://u:p@H/db?SSLMode=REQUIRE              | postgresql://u@h:5432/db?sslmode=require
            mssql://u@h?applicationIntent=readonly           | sqlserver://u@h:1433?applicationintent=ReadOnly
            clickhouse+https://h                             | clickhouse+https://h:8443
            mongodb://a,B:2/db?replicaSet=Rs                 | mongodb://a:27017,b:2/db?replicaset=Rs
            mongodb+srv://u@c.example/?retryWrites=TRUE      | mongodb+srv://u@c.example?retrywrites=true
            rediss://:p@h/3                                  | rediss://h:6379/3
            opensearch+https://h?api_key=a2V5==              | opensearch+https://h:9200
            sqlite:///data/my app.db                         | sqlite:///data/my%20app.db
            sqlite://(rel/a?.db)                             | sqlite://rel/a%3F.db
            """)
    void spellingsHaveOneCanonicalForm(String typed, String canonical) {
        assertThat(ConnectionUri.parse(typed)).hasToString(canonical).isEqualTo(ConnectionUri.parse(canonical));
    }

    @Test
    void thePasswordIsKeptApart() {
        TypedUri typed = TypedUri.parse("app:p@ss:w%2Frd@host");

        assertThat(typed.password().reveal()).isEqualTo("p@ss:w/rd");
        assertThat(typed.toString()).doesNotContain("p@ss");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysqlx://u:hunter2@h                             | scheme mysqlx
            mariadb+ssh://u:hunter2@h?ssh-password=hunter2   | ssh-password is not one of
            mariadb://u:hunter2@h?ssh-host=b                 | need the scheme mariadb+ssh
            mariadb+ssh://u@h?ssh-host=me%40b                | bare name
            mariadb+ssh://u@h?ssh-port=70000                 | SSH port
            mariadb+ssh://u@(/run/db.sock)                   | one host and port
            sqlite+ssh:///a.db                               | no SSH tunnel
            redash+https://h?api_key=hunter2                 | needs data_source_id
            u:hunter2/x@h                                    | stray
            u:1/hunter2@h                                    | stray
            u:1?hunter2=x@h                                  | name=value
            u:hunter2%zz@h                                   | hex digits
            u:hunter2                                        | host[:port]
            u@h:70000                                        | port
            u@h?password=hunter2                             | option password
            u@h?ssl-mode=REQUIRED&SSL-MODE=DISABLED          | twice
            u@h?ssl-mode=maybe                               | ssl-mode must be
            u@h?ssl-ca=/ca.pem&ssl-mode=REQUIRED             | ssl-ca needs
            u@h?ssl-crl=/crl.pem                             | ssl-crl needs
            u@h?ssl=true&ssl-mode=PREFERRED                  | disagree
            u@h?ssl-cert=/c.pem                              | go together
            u@h?tls-version=TLSv1.1                          | tls-version
            u@h?connect-timeout=0                            | connect-timeout
            postgres://u@h?sslmode=yes                       | sslmode must be
            postgres://u@h?options=hunter2                   | option options
            mongodb+srv://u:hunter2@h:1                      | no port
            mongodb://h?authMechanism=MONGODB-AWS            | authmechanism must be
            redis://:hunter2@h/zero                          | is a number
            redis://h?ssl-ca=/ca.pem                         | option ssl-ca
            elasticsearch://u:p@h?api_key=hunter2            | both
            sqlite:///a.db?mode=rwc                          | `mode`
            """)
    void aBadUriNamesItsFaultAndNeverThePassword(String typed, String fault) {
        assertThatThrownBy(() -> ConnectionUri.parse(typed))
                .hasMessageContaining(fault)
                .hasMessageNotContaining("hunter2");
    }

    @Property(seed = "1", tries = 500)
    void anyNamesSurviveTheCanonicalForm(
            @ForAll("names") String user, @ForAll("names") String schema, @ForAll("names") String socket) {
        ConnectionUri uri = new ConnectionUri(
                Scheme.MARIADB,
                user,
                new Address.UnixSocket("/" + socket),
                schema,
                new TreeMap<>(Map.of("ssl-ca", "/" + socket)));

        assertThat(ConnectionUri.parse(uri.toString())).isEqualTo(uri);
    }

    @Property(seed = "1", tries = 20_000)
    void damageGivesAClearErrorOrAUriThatReadsBackAsItself(@ForAll("damaged") String typed) {
        ConnectionUri uri;
        try {
            uri = ConnectionUri.parse(typed);
        } catch (RookeryException refused) {
            assertThat(refused.code()).isEqualTo(ErrorCode.INVALID_ARGUMENT);
            return;
        }
        assertThat(ConnectionUri.parse(uri.toString())).isEqualTo(uri);
        assertThat(URI.create(uri.toString()).toString()).doesNotContain("%00", "%EF%BF%BD");
    }

    /** A sound URI, with parts of it replaced. */
    @Provide
    Arbitrary<String> damaged() {
        Arbitrary<String> damage = Arbitraries.of(
                "| |@|:|/|//|?|&|=|#|%|%0|%00|%FF|%2F|%28|+|(|)|[|]|[:]|,|.|~|\\|\n|\0|é|\uD800|99999|+ssh"
                        .split("\\|"));
        Arbitrary<String> text = Arbitraries.of(
                "mariadb://u:p@h:1/d?ssl-ca=(/a.pem)&tls-version=TLSv1.3&connect-timeout=5",
                "u@(/run/db.sock)/d",
                "postgres+ssh://u@[::1]:2/d?ssh-host=b&ssh-port=22&sslmode=require",
                "mongodb://u@a:1,b/d?tls=true",
                "mongodb+srv://c.example/d",
                "rediss://:p@h/3",
                "opensearch+https://h?api_key=k",
                "redash://h?data_source_id=1&path=a/b",
                "sqlite:///a/b.db");
        return Combinators.combine(
                        text,
                        Combinators.combine(
                                        Arbitraries.integers()
                                                .between(0, 999)
                                                .withDistribution(RandomDistribution.uniform()),
                                        Arbitraries.integers().between(0, 3),
                                        damage)
                                .as(Edit::new)
                                .list()
                                .ofMaxSize(3))
                .as((sound, edits) -> {
                    StringBuilder typed = new StringBuilder(sound);
                    for (Edit edit : edits) {
                        int at = edit.at() % (typed.length() + 1);
                        typed.replace(at, at + edit.length(), edit.text());
                    }
                    return typed.toString();
                });
    }

    private record Edit(int at, int length, String text) {}

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.strings().withChars("aZ0 @:/?&=#%+()[]*~.").ofMaxLength(12);
    }
}
