package dev.rookery.gateway.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * Runs generated queries, swaps every planted value for another of the same masked form, and runs them again. A reply
 * that holds anything of a value, in whatever encoding, differs between the two runs.
 */
class MaskingPropertyTest {
    private static final int CASES = Integer.getInteger("rookery.cases", 700);
    private static final long SEED = Long.getLong("rookery.seed", 9);

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL", "SQLITE"})
    void noPlantedValueReachesAReplyOrALogAndTheRestIsClear(Engine engine) throws IOException {
        MaskedGateway.plant(engine);
        RandomQueries generator = new RandomQueries(engine, SEED);
        List<RandomQueries.Sample> samples =
                Stream.generate(generator::next).limit(CASES).toList();
        List<String> faults = new ArrayList<>();
        Map<String, Integer> outcomes = new TreeMap<>();
        try (MaskedGateway.Session masked = MaskedGateway.connect(engine, MaskedGateway.RULES);
                MaskedGateway.Session clear = MaskedGateway.connect(engine, MaskRules.NONE)) {
            List<String> first = new ArrayList<>();
            for (RandomQueries.Sample sample : samples) {
                ToolReply reply = masked.query(sample.sql());
                MaskedGateway.assertNothingPlanted(reply.text(), sample.sql());
                first.add(content(reply, index -> true));
                outcomes.merge(outcome(reply), 1, Integer::sum);
                if (sample.exact()) {
                    compare(sample, reply, clear.query(sample.sql()))
                            .ifPresent(fault -> faults.add(fault + ": " + sample.sql()));
                }
            }
            MaskedGateway.fill(engine, 1);
            for (int i = 0; i < samples.size(); i++) {
                String second = content(masked.query(samples.get(i).sql()), index -> true);
                if (!second.equals(first.get(i))
                        && !(samples.get(i).failsByValue() && isWithheld(first.get(i)) != isWithheld(second))) {
                    faults.add("%s became %s: %s"
                            .formatted(first.get(i), second, samples.get(i).sql()));
                }
            }
        } finally {
            MaskedGateway.fill(engine, 0);
        }
        System.out.println(engine + " " + outcomes);
        faults.sort(Comparator.comparing(String::length));
        assertThat(faults.stream().limit(8)).as("%d faults", faults.size()).isEmpty();
        assertThat(outcomes).containsOnlyKeys("clear", "failed", "masked", "refused");
        assertThat(outcomes.values()).allMatch(count -> count > CASES / 50);
        try (Stream<Path> files = Files.walk(MaskedGateway.HOME)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                MaskedGateway.assertNothingPlanted(new String(Files.readAllBytes(file), UTF_8), file);
            }
        }
        MaskedGateway.assertNothingPlanted(MaskedGateway.GATEWAY.log(), "the gateway's log");
    }

    private static boolean isWithheld(String reply) {
        return reply.contains("is withheld");
    }

    private static String outcome(ToolReply reply) {
        if (reply.isError()) {
            return reply.text().contains("Refused") ? "refused" : "failed";
        }
        return reply.text().contains("masked_columns") ? "masked" : "clear";
    }

    /** The unmasked connection judges what the clear columns must hold. */
    private static Optional<String> compare(RandomQueries.Sample sample, ToolReply masked, ToolReply clear) {
        if (masked.isError() || clear.isError()) {
            return clear.isError() && outcome(masked).equals("failed") ? Optional.empty() : Optional.of(masked.text());
        }
        Predicate<Integer> isClear = index -> sample.kinds().get(index) == RandomQueries.Kind.CLEAR;
        String shown = content(masked, isClear);
        return shown.equals(content(clear, isClear)) ? Optional.empty() : Optional.of("clear columns came as " + shown);
    }

    /** The chosen columns of each row. No query asks for an order. */
    private static String content(ToolReply reply, Predicate<Integer> chosen) {
        if (reply.isError()) {
            return reply.text();
        }
        return reply.json()
                .at("/result_sets/0/rows")
                .valueStream()
                .map(row -> {
                    List<JsonNode> values = List.copyOf(row.values());
                    return IntStream.range(0, values.size())
                            .boxed()
                            .filter(chosen)
                            .map(values::get)
                            .toList()
                            .toString();
                })
                .sorted()
                .collect(Collectors.joining());
    }
}
