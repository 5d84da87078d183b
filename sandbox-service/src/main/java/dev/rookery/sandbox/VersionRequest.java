package dev.rookery.sandbox;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The leading numbers of a version: none, {@code 11}, {@code 11.8} or {@code 11.8.10}. */
record VersionRequest(List<Integer> numbers) {
    static VersionRequest parse(@Nullable String text) {
        if (text == null || text.isBlank()) {
            return new VersionRequest(List.of());
        }
        if (!text.strip().matches("[vV]?\\d{1,6}(\\.\\d{1,6}){0,2}")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "`" + text + "` is not a version.", "Write it as 11, 11.8 or 11.8.10.");
        }
        return new VersionRequest(
                Stream.of(text.strip().replaceFirst("[vV]", "").split("\\."))
                        .map(Integer::valueOf)
                        .toList());
    }

    boolean isAny() {
        return numbers.isEmpty();
    }

    boolean isOneRelease() {
        return numbers.size() == 3;
    }

    boolean admits(Version version) {
        return version.numbers().subList(0, numbers.size()).equals(numbers);
    }

    @Override
    public String toString() {
        return numbers.stream().map(String::valueOf).collect(Collectors.joining("."));
    }
}
