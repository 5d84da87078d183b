package dev.rookery.access.imports;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.dd.plist.BinaryPropertyListWriter;
import com.dd.plist.PropertyListParser;
import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileEditor;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.profile.TeamFile;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ImportSourceTest {
    private static final int CASES = Integer.getInteger("rookery.cases", 150);

    @TempDir
    Path folder;

    @Test
    void dbeaver() throws IOException {
        assertThat(lines(ImportSource.DBEAVER, sample(ImportSource.DBEAVER).getBytes(UTF_8)))
                .containsExactly(
                        "Test/shop postgresql://zo%C3%AB@pg.internal:5432/shop?sslmode=verify-full",
                        "events clickhouse+https://ch.internal:8443",
                        "notes old sqlite:///data/my%20notes.db",
                        "sales sqlserver://ms.internal:1444/Sales?trustservercertificate=true",
                        "shop mariadb+ssh://app@db.internal:3307/shop?ssh-host=bastion&ssh-identity-file=%2Fkeys%2Fops"
                                + "&ssh-port=22&ssh-user=ops&ssl-ca=%2Fca.pem&ssl-mode=VERIFY_CA",
                        "ledger: Rookery has no engine for its driver (oracle oracle_thin)",
                        "typo: a port is not a number",
                        "hops: it has SSH jump hosts, which Rookery takes from ProxyJump in ~/.ssh/config");
    }

    @Test
    void sequelAceAsXmlAndBinary() throws Exception {
        byte[] xml = sample(ImportSource.SEQUEL_ACE).getBytes(UTF_8);

        assertThat(lines(ImportSource.SEQUEL_ACE, xml))
                .containsExactly(
                        "local mariadb://zo%C3%AB@%2Frun%2Fdb.sock",
                        "shop & co mariadb+ssh://app@db.internal:3307/shop?ssh-host=bastion&ssh-port=2222&ssh-user=ops&ssl-mode=REQUIRED",
                        "cloud: it is not a TCP, socket or SSH connection")
                .isEqualTo(lines(
                        ImportSource.SEQUEL_ACE, BinaryPropertyListWriter.writeToArray(PropertyListParser.parse(xml))));
    }

    @Test
    void workbench() throws IOException {
        assertThat(lines(ImportSource.WORKBENCH, sample(ImportSource.WORKBENCH).getBytes(UTF_8)))
                .containsExactly(
                        "local mariadb://root@localhost:3306",
                        "shop mariadb+ssh://zo%C3%AB@127.0.0.1:3307/shop?ssh-host=bastion&ssh-identity-file=%2Fkeys%2Fops"
                                + "&ssh-port=2222&ssh-user=ops&ssl-mode=REQUIRED",
                        "odbc: it is not a TCP, socket or SSH connection to MySQL");
    }

    @Test
    void teamFile() throws IOException {
        String list = sample(ImportSource.YAML);

        assertThat(lines(ImportSource.YAML, list.getBytes(UTF_8)))
                .startsWith(
                        "events postgresql://app@pg.internal:5432/shop",
                        "replica mariadb://zo%C3%AB@replica.internal:3307/shop",
                        "reports redash+https://redash.internal:443?data_source_id=3&path=acme",
                        "shop mariadb+ssh://zo%C3%AB@db.internal:3307/shop?ssh-host=bastion&ssh-identity-file=%7E%2F.ssh%2Fops&ssh-user=ops")
                .anyMatch(line -> line.startsWith("typo: the key `readonly`"))
                .isEqualTo(lines(ImportSource.YAML, ("connections:\n" + list.indent(2)).getBytes(UTF_8)));
        AllowList found = read(ImportSource.YAML, list.getBytes(UTF_8));
        assertThat(found.find("shop").activeMask()).isEqualTo(MaskRules.DEFAULT);
        assertThat(found.find("replica").activeMask().columns()).containsExactly("iban");
        assertThat(found.profiles())
                .filteredOn(Profile::readOnly)
                .extracting(Profile::name)
                .containsExactly("reports", "shop");
    }

    @ParameterizedTest
    @EnumSource
    void aFileIsReadAsWindowsSavesIt(ImportSource source) throws IOException {
        String clean = sample(source);
        AllowList expected = read(source, clean.getBytes(UTF_8));

        assertThat(read(source, ("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(UTF_8)))
                .isEqualTo(expected);
        assertThat(read(source, clean.replace("UTF-8", "UTF-16").getBytes(UTF_16)))
                .isEqualTo(expected);
        assertThat(expected.profiles())
                .allMatch(profile -> profile.sealedPassword() == null)
                .allMatch(profile ->
                        source == ImportSource.YAML || (profile.env() == Environment.PRODUCTION && profile.masked()));
    }

    @ParameterizedTest
    @EnumSource
    void aDamagedFileGivesProfilesOrAReasonButNeverItsSecret(ImportSource source) throws IOException {
        String clean = sample(source);
        Random random = new Random(9);
        for (int i = 0; i < CASES; i++) {
            int at = random.nextInt(clean.length());
            String damaged = clean.substring(0, at)
                    + List.of("", "\"", "<", "{", "[", ": ", "\n", "@").get(random.nextInt(8))
                    + clean.substring(Math.min(clean.length(), at + random.nextInt(4)));
            try {
                assertThat(read(source, damaged.getBytes(UTF_8)).skipped().toString())
                        .as(damaged)
                        .doesNotContain("hunter2");
            } catch (RookeryException e) {
                assertThat(e)
                        .hasMessageContaining("cannot be read as a " + source)
                        .hasMessageNotContaining("hunter2");
            }
        }
        assertThatThrownBy(() -> read(source, new byte[0])).hasMessageContaining("Nothing was imported");
    }

    @ParameterizedTest
    @EnumSource(names = {"SEQUEL_ACE", "WORKBENCH"})
    void anEntityReadsNoFile(ImportSource source) throws IOException {
        Path other = Files.writeString(folder.resolve("other"), "private");
        byte[] content = sample(source)
                .replaceFirst(
                        "(?s)\\?>\\s*(<!DOCTYPE[^>]*>)?", "?><!DOCTYPE a [<!ENTITY e SYSTEM '" + other.toUri() + "'>]>")
                .replace(">local<", ">local&e;<")
                .getBytes(UTF_8);

        Throwable refusal = catchThrowable(
                () -> assertThat(lines(source, content).toString()).doesNotContain("private"));

        assertThat(refusal)
                .satisfiesAnyOf(
                        none -> assertThat(none).isNull(), e -> assertThat(e).isInstanceOf(RookeryException.class));
    }

    @ParameterizedTest
    @EnumSource
    void whatWasImportedIsExportedWithoutSecretsAndReadsBackTheSame(ImportSource source) throws IOException {
        Home home = new Home(folder.resolve("home"));
        List<Profile> found = read(source, sample(source).getBytes(UTF_8)).profiles();
        ProfileEditor editor = new ProfileEditor(home);
        found.forEach(
                profile -> editor.add(ProfileEditor.Edit.of(profile).withLogin(profile.uri(), new Secret("hunter2"))));

        String exported =
                TeamFile.write(home, new ProfileStore(home).allowList().profiles());

        assertThat(exported).doesNotContain("enc:", "password:");
        assertThat(TeamFile.read(exported.getBytes(UTF_8))).isEqualTo(new AllowList(found, List.of()));
        assertThatThrownBy(() -> editor.add(ProfileEditor.Edit.of(found.getFirst())))
                .hasMessageContaining("Another profile");
    }

    @Test
    void anExportKeepsTheKeysOfAFileWrittenByHandButNotItsComments() {
        Home home = new Home(folder);
        home.write("connections.yaml", """
                connections:
                  - name: shop   # was hunter2
                    db: {host: h, user: app, password: 'enc:v1:x', driver: cli}
                    ssh: {host: bastion}
                  - {name: reports, env: staging, redash: {url: 'http://r', api_key: 'enc:v1:y', data_source_id: 1}}
                """.getBytes(UTF_8));
        List<Profile> stored = new ProfileStore(home).allowList().profiles();

        assertThat(stored).extracting(Profile::sealedPassword).containsExactly("enc:v1:y", "enc:v1:x");
        assertThat(TeamFile.write(home, stored)).isEqualTo("""
                - name: reports
                  env: staging
                  redash:
                    url: 'http://r'
                    data_source_id: 1
                - name: shop
                  db:
                    host: h
                    user: app
                    driver: cli
                  ssh:
                    host: bastion
                  env: production
                """);
    }

    private List<String> lines(ImportSource source, byte[] content) throws IOException {
        AllowList found = read(source, content);
        return Stream.concat(
                        found.profiles().stream().map(profile -> profile.name() + " " + profile.uri()),
                        found.skipped().stream().map(entry -> entry.name() + ": " + entry.reason()))
                .toList();
    }

    private AllowList read(ImportSource source, byte[] content) throws IOException {
        return source.read(Files.write(folder.resolve("file"), content));
    }

    private static String sample(ImportSource source) throws IOException {
        String name = switch (source) {
            case DBEAVER -> "dbeaver.json";
            case SEQUEL_ACE -> "sequel-ace.plist";
            case WORKBENCH -> "workbench.xml";
            case YAML -> "team.yaml";
        };
        try (InputStream content = ImportSourceTest.class.getResourceAsStream(name)) {
            return new String(content.readAllBytes(), UTF_8);
        }
    }
}
