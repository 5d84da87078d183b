package dev.rookery.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UnlockedTest {
    @Test
    void aTaskKeepsItsOwnCallersKey() {
        Credentials.Receipt receipt = Unlocked.add(azure("shared", "mine")).receipt();
        Unlocked.add(azure("shared", "theirs"));

        assertThat(Unlocked.redeem(receipt).revealed()).containsEntry("AZURE_STORAGE_KEY", "mine");
        assertThat(Json.MAPPER.writeValueAsString(receipt)).doesNotContain("mine");
    }

    @Test
    void aResumedTaskWaitsForARenewedKeyToTheSameAccount() {
        Credentials.Receipt ofAnEarlierHost = azure("backups", "expired").receipt();
        List<Credentials> offers = List.of(azure("another", "k"), azure("backups", "renewed"));
        List<String> said = new ArrayList<>();

        Credentials redeemed = Unlocked.await(() -> Unlocked.redeem(ofAnEarlierHost), new Cancellation(), locked -> {
            Unlocked.add(offers.get(said.size()));
            said.add(locked.getMessage());
        });

        assertThat(redeemed.variables()).isEqualTo(offers.getLast().variables());
        assertThat(said).hasSize(2).allMatch(text -> text.contains("AZURE_STORAGE_ACCOUNT, AZURE_STORAGE_KEY"));
    }

    @Test
    void aCancelEndsTheWait() {
        Cancellation cancellation = new Cancellation();
        Credentials.Receipt receipt = azure("never", "k").receipt();

        assertThatThrownBy(
                        () -> Unlocked.await(() -> Unlocked.redeem(receipt), cancellation, e -> cancellation.cancel()))
                .hasMessageContaining("cancelled");
    }

    private static Credentials azure(String account, String key) {
        return Credentials.of(Map.of("AZURE_STORAGE_ACCOUNT", account, "AZURE_STORAGE_KEY", key));
    }
}
