package dev.rookery.gateway.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.ApiKey;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

class UserFlagsTest {
    private Home home;
    private UserStore users;
    private StringWriter out;

    @BeforeEach
    void addAnn(@TempDir Path folder) {
        home = new Home(folder);
        users = new UserStore(home);
        setup("--multi-tenant=true --add_user=ann@example.com,userId:7 --name=Ann");
    }

    private Optional<Home> setup(String flags) {
        out = new StringWriter();
        CommandLine command = new CommandLine(new SetupCommand()).setOut(new PrintWriter(out, true));
        command.parseArgs(FlagSpelling.normalise(command, flags.split(" ")));
        return ((UserFlags) command.getMixins().get("users")).apply(home);
    }

    private JsonNode printed() {
        return Json.MAPPER.readTree(out.toString());
    }

    @Test
    void oneRunChangesAUserAndHandsOnTheirHome() {
        Optional<Home> rest =
                setup("--user=ann@example.com --removeIdentity=ann@example.com,userId:7 --addIdentity=a@b.example"
                        + " --setScopes= --setDefaultRole=reader --disableUser=a@b.example --addPaths=/srv");

        User ann = users.get().named("a@b.example");
        assertThat(rest.flatMap(Home::user)).contains(ann.id());
        assertThat(ann)
                .extracting(User::name, User::identities, User::scopes, User::defaultRole, User::disabled)
                .containsExactly("Ann", List.of("a@b.example"), List.of(), "reader", true);

        assertThat(setup("--user=" + ann.id() + " --setScopes=mcp:db --setDefaultRole= --enableUser=a@b.example"))
                .isEmpty();
        setup("--show --json --user=a@b.example");
        assertThat(printed().propertyNames()).contains("config_path", "connections", "allowed_paths");
        assertThat(printed().get("user").toString())
                .contains("\"scopes\":[\"mcp:db\"],\"default_role\":null,\"disabled\":false")
                .doesNotContain("sha256");
    }

    @Test
    void removalComesBeforeAdditionAndTheModeMovesNoData() {
        User first = users.get().named("userId:7");
        setup("--addUser=ann@example.com --removeUser=userId:7 --multiTenant=false");

        assertThat(users.get().all()).singleElement().matches(user -> !user.id().equals(first.id()));
        assertThat(new SettingsStore(home).get().multiTenant()).isFalse();
        assertThatThrownBy(() -> setup("--user=ann@example.com --show")).hasMessageContaining("which is off");
        setup("--show --allUsers");
        assertThat(out.toString()).contains("is off", "ann@example.com", "Connections: none");
    }

    @Test
    void everyKeyThatWasStoredIsPrintedOnceAndWorks() {
        assertThatThrownBy(() -> setup(
                        "--json --addUser=bob@example.com --rotateApiKey=userId:7,ann@example.com,cy@example.com"))
                .hasMessageContaining("no user `cy@example.com`");

        assertThat(printed().findValuesAsString("api_key"))
                .hasSize(2)
                .map(key -> ApiKey.parse(key).orElseThrow())
                .allMatch(key -> key.opens(users.get().withId(key.user()).orElseThrow()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --addPaths=/srv                                | belong to a user
            --addUser=b@c --addConnection=app@localhost    | belong to a user
            --show                                         | --allUsers
            --setScopes=mcp:db                             | Name one with --user
            --user=bob@example.com --show                  | The users are: [ann@example.com]
            --user=userId:7 --setScopes=mcp:msm            | is not a scope
            --user=userId:7 --removeIdentity=userId:8      | is not an identity of this user
            --name=Bob                                     | go with --addUser
            --allUsers                                     | goes with --show
            --show --allUsers --disableUser=userId:7       | cannot go with changes
            --json --addUser=b@c --disableUser=userId:7    | alone
            --addUser=                                     | is not an identity
            """)
    void aMistakeChangesNothing(String flags, String message) {
        List<User> before = users.get().all();

        assertThatThrownBy(() -> setup(flags)).hasMessageContaining(message);
        assertThat(users.get().all()).isEqualTo(before);
    }
}
