package dev.rookery.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataKeyTest {
    @Test
    void aWrongPasswordIsToldFromDamageAnywhereInTheFile(@TempDir Path folder) throws IOException {
        Home home = new Home(folder);
        DataKey key = new DataKey(home);
        String sealed = new SecretBox(home).seal(new Secret("hunter2"));
        key.protect(new Secret("caf\u00e9"));

        assertThat(key.unlock(new Secret("cafe"))).isFalse();
        assertThat(key.unlock(new Secret("cafe\u0301")))
                .as("composed otherwise")
                .isTrue();
        assertThat(new SecretBox(home).open(sealed).reveal()).isEqualTo("hunter2");

        Path file = home.file("secret.key");
        String intact = Files.readString(file).strip();
        for (int at = 1; at < intact.length(); at++) {
            String before = intact.substring(0, at);
            for (String damaged :
                    new String[] {before, before + (char) (intact.charAt(at) ^ 1) + intact.substring(at + 1)}) {
                Files.writeString(file, damaged);
                assertThatThrownBy(() -> new SecretBox(home).open(sealed))
                        .hasMessageContaining("secret.key is damaged");
            }
        }
    }

    @Test
    void theBareKeyIsNeverInAFileOfItsOwn(@TempDir Path folder) throws Exception {
        Home home = new Home(folder);
        DataKey key = new DataKey(home);
        String sealed = new SecretBox(home).seal(new Secret("hunter2"));
        Path file = home.file("secret.key");
        String bare = Files.readString(file);
        Path leftByAKill = Files.writeString(folder.resolve(".secret.key123.tmp"), bare);

        key.protect(new Secret("master"));
        assertThat(leftByAKill).doesNotExist();

        // A draft that is moved into place would not show through the link.
        Path link = Files.createLink(folder.resolve("link"), file);
        key.unprotect();
        assertThat(Files.readString(link)).isEqualTo(bare);
        assertThat(new SecretBox(home).open(sealed).reveal()).isEqualTo("hunter2");
    }
}
