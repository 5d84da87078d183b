package dev.rookery.engines.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;

class GlobTest {
    @Property(seed = "1", tries = 3_000)
    void matchesWhatTheSameRegularExpressionDoes(
            @ForAll @Chars({'a', 'B', '*', '?'}) @StringLength(max = 5) String pattern,
            @ForAll @Chars({'A', 'b', '*'}) @StringLength(max = 6) String name) {
        assertThat(new Glob(pattern).matches(name))
                .isEqualTo(name.matches("(?i)" + pattern.replace('?', '.').replace("*", ".*")));
    }
}
