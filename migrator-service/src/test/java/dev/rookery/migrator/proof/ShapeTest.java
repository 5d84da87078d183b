package dev.rookery.migrator.proof;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Tokens;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShapeTest {
    private static final String TABLE = """
            CREATE TABLE `t` (`a` int AUTO_INCREMENT, `s` text, UNIQUE KEY `u` (`s`(9)),
            CONSTRAINT `f` FOREIGN KEY (`a`) REFERENCES `p` (`a`) ON DELETE CASCADE, CONSTRAINT `c` CHECK (`a` > 0))""";

    @ParameterizedTest
    @CsvSource({
        "AUTO_INCREMENT, '', lacks the column a int auto_increment",
        "(9), (3), lacks the unique key u on [s(9)]",
        "CASCADE, RESTRICT, lacks the foreign key f from [a] to p [a] ON DELETE CASCADE",
        "`c`, `d`, lacks the check c"
    })
    void aTableThatWouldTakeOtherWritesDiffers(String part, String replacement, String difference) {
        assertThat(Shape.differences(
                        new CreateTable(Tokens.of(TABLE)),
                        new CreateTable(Tokens.of(TABLE.replace(part, replacement)))))
                .contains(difference);
    }
}
