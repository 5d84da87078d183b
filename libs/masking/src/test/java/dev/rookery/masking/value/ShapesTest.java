package dev.rookery.masking.value;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            name     | alice@example.com       | a***@example.com
            name     | ö@müller.de             | ö***@müller.de
            name     | a@b.com, c@d.com        | a***
            name     | write to a@b.com        | w***
            name     | a@b.com/path            | a***
            name     | user@localhost          | u***
            name     | Alice                   | A***
            name     | 😀😀😀                  | ***
            name     | 😀😀😀😀                | 😀***
            name     | {"a": 1}                | ***
            name     | ''                      | ''
            ApiToken | alice@example.com       | ***
            """)
    void showsNoMoreThanTheFirstCharacterAndOneDomain(String column, String value, String shown) {
        assertThat(Shapes.of(value, Taint.bare(column))).isEqualTo(shown);
        assertThat(Shapes.of(value, Taint.bare(column).derived())).isEqualTo("***");
    }
}
