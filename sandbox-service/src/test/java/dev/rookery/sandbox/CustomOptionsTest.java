package dev.rookery.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CustomOptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "port=1",
                "datadir=d",
                "basedir=b",
                "socket=s",
                "pid-file=p",
                "init_file=i",
                "plugin_dir=p",
                "user=u",
                "skip_grant_tables",
                "secure_file_priv=",
                "--Skip-Grant-Tables",
                "loose-skip-grant-tables",
                "skip-grant",
                "enable-skip-grant-tables=1",
                "datad=d",
                "maximum-port=1",
                "cache.datadir=d",
                "skip-bind-address",
                "bind=0.0.0.0",
                "bind_address=192.0.2.1",
                "skip-networking",
                "wsrep_on",
                "a=1\nport=1",
                "a=1\rport=1",
                "!include x",
                "[client]",
                "",
                "general_log_file=../../x",
                "general_log_file=~/x",
                "innodb_page_size=8k --user=x"
            })
    void optionsThatWouldUndoTheSandboxAreRefused(String option) {
        assertThatThrownBy(() -> check(option)).hasMessageStartingWith("mariadbd_options: ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "log_bin=/x/bin",
                "tmpdir=tmp:/x",
                "innodb_data_file_path=ibdata1:12M;/x/ibdata2:1M",
                "ssl_ca='/x'"
            })
    void pathsInValuesMustBeAllowed(String option) {
        assertThatThrownBy(() -> check(option)).hasMessageContaining("not under an allowed path");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "log_bin",
                "userstat",
                "port_open_timeout=1",
                "default_time_zone=Europe/Berlin",
                "skip-name-resolve",
                "plugin_load_add=ha_archive",
                "performance_schema_instrument=wait/%=ON",
                "max_connections = 5",
                "log_error_verbosity=3",
                "init_connect=SET NAMES latin1"
            })
    void ordinaryOptionsPass(String option) {
        assertThat(check(option).options()).hasSize(1);
    }

    @Test
    void anOptionThatAServerWouldReadAsTwoLinesIsRefused() {
        assertThatThrownBy(() -> check("report_host=" + "a".repeat(4090) + "port=1"))
                .hasMessageContaining("longer than");
    }

    /** The judge is the servers' own reader of option files. */
    @Property(seed = "11", tries = 150)
    void aValueIsReadBackAsWritten(
            @ForAll @StringLength(max = 12) @Chars({'a', 'n', 's', 'ü', ' ', '\\', '"', '\'', '#', ';', '=', '\n', '['})
                    String value)
            throws IOException {
        Path file = Files.createTempFile("rookery", ".cnf");
        try {
            Files.writeString(file, "[mysqld]\n" + Option.of("name", value).line() + "\n");
            ProcessBuilder reader = new ProcessBuilder("my_print_defaults", "--defaults-file=" + file, "mysqld");

            assertThat(TestingRookery.finish(reader, "").out()).isEqualTo("--name=" + value + "\n");
        } finally {
            Files.delete(file);
        }
    }

    private CustomOptions check(String option) {
        Home home = new Home(folder);
        return CustomOptions.check(List.of(option), Network.LOOPBACK, new PathGuard(home, new SettingsStore(home)));
    }
}
