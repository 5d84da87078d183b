package dev.rookery.transfer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A .csv file with no dialect, in the forms that people and spreadsheets give it. */
class SheetImportTest extends FileTest {
    private static final String PEOPLE =
            "(id INT PRIMARY KEY, full_name VARCHAR(30) NOT NULL, born DATE, pay DECIMAL(9,2), note TEXT)";
    private static final String CLEAN = """
            id,full_name,born,pay,note
            1,Zoë,1990-04-03,1234.50,C:\\new\\table
            2,"Roe, ""Jo""\",1985-12-25,,
            """;
    private static final List<String> LOADED =
            List.of("1|Zoë|1990-04-03|1234.50|C:\\new\\table", "2|Roe, \"Jo\"|1985-12-25|∅|");

    @Test
    void everyFormOfAFileGivesTheCleanFilesTable() {
        table(PEOPLE);
        String semicolons = CLEAN.replace(",", ";").replace("Roe;", "Roe,");
        for (String form : List.of(
                CLEAN,
                CLEAN.strip(),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "\uFEFF" + CLEAN,
                semicolons,
                "sep=;\n" + semicolons.replace("1234.50", "1.234,50 €"),
                semicolons.replace(";", "\t"),
                semicolons.replace(";", " ; "),
                CLEAN.replace("id,full_name,born", " ID ,Full Name,BORN"),
                "\nStaff, April\n,,,,\n" + CLEAN.replace("\n2", "\n\n,,,,\n2") + "\n , ,,,\n",
                CLEAN.replace("\n", ",,\n"),
                CLEAN.substring(CLEAN.indexOf('\n') + 1),
                CLEAN.replace("1234.50", "\"$1,234.50\"").replace("25,,", "25,NULL,"),
                CLEAN.replace("1990-04-03", "03/04/1990").replace("1985-12-25", "25/12/1985"),
                CLEAN.replace("1990-04-03", "4/3/1990 0:00").replace("1985-12-25", "12/25/1985 12:00:00 AM"),
                CLEAN.replace("1990-04-03", "3-Apr-1990").replace("1985-12-25", "\"Wednesday, December 25th, 1985\""),
                CLEAN.replace("1990-04-03", "1990/4/3").replace("1985-12-25", "19851225"),
                "note,pay,born,full-name,id\nC:\\new\\table,1 234.5,1990-04-03,Zoë,1.0\n,,1985-12-25,\"Roe, \"\"Jo\"\"\",2\n")) {
            assertLoads(file("t.csv", form), "", form);
        }
        assertLoads(file("T.CSV", ("\uFEFF" + CLEAN).getBytes(UTF_16LE)), "", "UTF-16");
        assertLoads(file("t.csv", CLEAN.getBytes(ISO_8859_1)), "'characterSet': 'latin1'", "latin1");
        assertLoads(
                file("t.csv", CLEAN.replace("1990-04-03", "03.04.90").replace("1985-12-25", "25.12.85")),
                "'dateFormat': 'dd.MM.yy'",
                "short years");
        assertLoads(file("t.csv", CLEAN.replace("full_name", "who")), "'skipRows': 1", "a header of its own");
        assertLoads(
                file("t.csv", CLEAN.replace("\n", ",x\n")),
                "'columns': ['id', 'full_name', 'born', 'pay', 'note', 1]",
                "a column to skip");
    }

    @Test
    void whatCannotBeReadOneWayIsNamedAndNothingIsLoaded() {
        table(PEOPLE);
        Map<String, String> faults = Map.ofEntries(
                Map.entry(
                        CLEAN.replace("1990-04-03", "03/04/1990"),
                        "line 2, column `born`: \"03/04/1990\" may be day first.*dateFormat"),
                Map.entry(CLEAN.replace("1990-04-03", "25/12/90"), "line 2, column `born`.*century.*dateFormat"),
                Map.entry(CLEAN.replace("1990-04-03", "32966"), "line 2, column `born`.*count of days"),
                Map.entry(CLEAN.replace("1985-12-25", "1985-02-30"), "line 3, column `born`"),
                Map.entry(CLEAN.replace("1985-12-25", "1985-12-25 10:00"), "line 3, column `born`"),
                Map.entry(
                        CLEAN.replace("1234.50", "\"1,234\""), "line 2, column `pay`.*1234 or 1.234.*decimalSeparator"),
                Map.entry(CLEAN.replace("1234.50", "12.345"), "line 2, column `pay`"),
                Map.entry(CLEAN.replace("1234.50", "12%"), "line 2, column `pay`.*not a number"),
                Map.entry(CLEAN.replace("\n2,", "\n2.5,"), "line 3, column `id`.*rounded"),
                Map.entry(CLEAN.replace("\n2,", "\n1.23457E+8,"), "line 3, column `id`.*cut short"),
                Map.entry(CLEAN.replace("\n2,", "\n,"), "line 3, column `id`.*NOT NULL"),
                Map.entry(CLEAN.replace("\n2,", "\n\n1,"), "line 4, column `id`.*Duplicate.*skipDuplicates"),
                Map.entry(CLEAN.replace("Zoë", "Z".repeat(31)), "line 2, column `full_name`"),
                Map.entry(CLEAN.replace("Zoë", "Doe, Zoë"), "line 2, column 6.*6 cells"),
                Map.entry(CLEAN + "Total,1234.50\n", "line 4, column `born`.*2 cells"),
                Map.entry(CLEAN + "3,\"open,,,\n4,x,,,\n", "line 4, column 2.*Unclosed"),
                Map.entry(CLEAN + CLEAN, "line 4.*header comes again"),
                Map.entry(CLEAN.replace("note", "remark"), "line 1, column 5.*remark"),
                Map.entry(CLEAN.replace("note", "PAY"), "line 1, column `pay`.*twice"),
                Map.entry(CLEAN.replace("id,full_name,born,pay,note", "a,b,c,d,e"), "line 1.*skipRows"),
                Map.entry("0,Early,2000-01-01,1,x\n" + CLEAN, "line 1.*may be data"));
        faults.forEach((content, message) -> assertRefused(file("t.csv", content), message));
        assertRefused(file("t.csv", CLEAN.getBytes(ISO_8859_1)), "line 2, column `full_name`.*characterSet");
        assertRefused(file("t.csv", CLEAN.getBytes(UTF_16LE)), "UTF-16");
        assertRefused(file("t.csv", "PK\3\4rest"), "workbook");
    }

    @Test
    void aColumnsOtherValuesSettleWhatOneValueCannot() {
        table("(id INT, day DATE, price DECIMAL(9,3), n INT)");
        load(
                file(
                        "t.csv",
                        "id;day;price;n\n1;03/04/2026;1.234;2.000\n" + "2;;;\n".repeat(9000) + "3;4/13/2026;(0,5);\n"),
                "");
        assertThat(rows("id", "day", "price", "n"))
                .startsWith("1|2026-03-04|1234.000|2000")
                .endsWith("3|2026-04-13|-0.500|∅");

        sql("TRUNCATE t");
        assertRefused(file("t.csv", "day\n03/04/2026\n13/04/2026\n04/13/2026\n"), "line 4, column `day`.*two readings");
        assertRefused(file("t.csv", "id;price\n1;1.234\n"), "decimalSeparator");
        load("t.csv", "'decimalSeparator': ','");
        load(file("t.csv", "id,price,n\n2,1.234,\"1,234\"\n"), "");
        assertThat(rows("id", "price", "n")).containsExactly("1|1234.000|∅", "2|1.234|1234");
    }

    @Test
    void aTableOfTextNeedsToBeToldThatItsFileHasNoHeader() {
        table("(a TEXT, b TEXT)");
        assertRefused(file("t.csv", "First,Second\nx,y\n"), "may be a header.*skipRows");
        load("t.csv", "'skipRows': 0");
        assertThat(rows("a", "b")).containsExactly("First|Second", "x|y");
    }

    @Test
    void whatOnlyLooksLikeDataIsNeitherLoadedNorPassedOver() {
        table("(name TEXT, price DECIMAL(20,2))");
        Map.of(
                        "tea;1,50\nrum;2,30\n", "separator may be \",\" or \";\"",
                        "country,2020\nPeru,1\n", "line 1.*may be a header",
                        "name,price\ntea,1\nrum,2\nTotal,3\n\n", "line 4.*a total",
                        "name,price\ntea,1\n,\nSource: us,\nIn euros,\n", "line 4.*a remark",
                        "name,price\ntea,50¢\n", "not a number",
                        "name,price\ntea,1E+15\n", "cut short")
                .forEach((content, message) -> assertRefused(file("t.csv", content), message));
        load(file("t.csv", "tea;1,50\n\nrum;\nTotal;2\ngin;3\n"), "");
        assertThat(rows("name", "price")).containsExactly("gin|3.00", "rum|∅", "tea|1.50", "Total|2.00");

        table("(given TEXT, family TEXT, age INT)");
        assertRefused(file("t.csv", "Jo,,7\ngiven,family,age\n"), "line 1.*may be data");
        assertRefused(file("t.csv", "Al\ngiven\nJo\n"), "line 1.*may be data");
        assertRefused(file("t.csv", "given,family\na,b\n\uFEFFgiven,family\n"), "line 3.*header comes again");
        assertRefused(file("t.csv", "\"given\",\"family\"\n".repeat(2)), "line 2.*header comes again");
        String swapped = "the header names `family`, but the cells would go to `given`";
        assertFails(() -> load(file("t.csv", "family,given,years\nRoe,Jo,7\n"), "'skipRows': 1"), swapped);
        assertFails(() -> load(file("t.csv", "family,given\nRoe,Jo\n"), "'columns': ['given', 'family']"), swapped);
        load(file("t.csv", "Al\ngiven\n"), "'skipRows': 0, 'columns': ['given']");
        assertThat(rows("given")).containsExactly("Al", "given");
    }

    @Test
    void aTotalThatFitsTheColumnsIsNotLoadedAsData() {
        table("(name TEXT, price DECIMAL(20,2), n TEXT)");
        String rows = "name,price,n\ntea,1.50,1\nrum,2.25,4\ngin,\"$1,000.00\",2\n";
        for (String footer : List.of(
                ",1003.75,",
                "World,\"$1,003.75\",",
                ",,7",
                "Total EUR,1003.76,",
                "East Total,,7\nale,1,1",
                "Total,1003.75,7\nMean,334.58,2",
                "Totaal (2026):,9,",
                "ИТОГО,9,",
                "Average,334.58,")) {
            assertRefused(file("t.csv", rows + footer), "line 5.*a total");
        }
        for (String footer : List.of("Source: us,,\nIn euros,,", "(3 rows),,", "Generated on 2026-04-03,,")) {
            assertRefused(file("t.csv", rows + footer), "line 5.*a remark");
        }

        for (String last : List.of("Total Recall,19.90,1", "ale,1,7", "Jo Roe,,", ",5,")) {
            load(file("t.csv", rows + last), "");
        }
        load(file("t.csv", rows.replace("n\ntea", "n\nWorld,1003.75,7\ntea")), "");
        load(file("t.csv", "name,price\n1,10\n2,20\n\nall three,30\n"), "");
        assertThat(count()).isEqualTo(23);
    }

    @Test
    void dataThatLooksLikeAFooterCanBeLoaded() {
        table("(name TEXT, n INT)");
        assertRefused(file("t.csv", "name,n\nShell,1\nBP,2\nTotal,3\nEsso,1\nNote: x,\n"), "line 4.*checkFooter");

        load("t.csv", "'checkFooter': false");

        assertThat(count()).isEqualTo(5);
    }

    @Test
    void unitsUnderTheHeaderAreNotLoadedAsText() {
        table("(name TEXT, weight TEXT, price TEXT)");
        String sheet = "Stock\nname,weight,price\n\n,kg,€\ntea,1.5,3\nrum,,4\n";
        assertRefused(file("t.csv", sheet), "line 4.*units.*skipRows to 4 to pass it, or to 3 to load it");

        load("t.csv", "'skipRows': 4");
        assertThat(count()).isEqualTo(2);
        load("t.csv", "'skipRows': 3");
        load(file("t.csv", sheet.replace(",kg,€", "gin,n/a,free")), "");
        assertThat(count()).isEqualTo(8);
    }

    @Test
    void aCellOrRowPastItsLimitIsNamed() {
        table("(n INT, text LONGTEXT)");

        assertRefused(file("t.csv", "n,text\n1," + "x".repeat(33 << 20)), "line 2, column 2.*32 MB.*never closed");
        assertRefused(file("t.csv", "n,text\n1" + ",".repeat(16_384)), "line 2.*16,384 cells");
    }

    @Test
    void aColumnHasOneCurrency() {
        table("(net DECIMAL(9,2), paid INT)");

        assertRefused(file("t.csv", "net,paid\n$5,1\n6,2\n7 €,3\n"), "line 4, column `net`.*7 €.*currency.*\\$5");
        load(file("t.csv", "net,paid\n$5,£1\n6,(£2)\n"), "");

        assertThat(rows("net", "paid")).containsExactly("5.00|1", "6.00|-2");
    }

    @Test
    void anotherProgramsQuotedHeaderIsNotTakenForAnExports() {
        table("(n INT, phone TEXT, b BLOB)");
        String header = "\"n\",\"phone\"\r\n";
        assertRefused(file("t.csv", header + "1,\"'+1\"\r\n2,\"+2\"\r\n"), "line 2.*escapeFormulas");
        assertRefused(file("t.csv", "\"n\",\"b\"\r\n\"1\",\"deadbeef\"\r\n"), "hexadecimal");
        assertRefused(file("t.csv", header.replace("\r", "") + "1,\"'+1\"\n"), "line 2.*escapeFormulas");
        load("t.csv", "'escapeFormulas': false");
        load(file("t.csv", "n,phone\n2,'+2\n"), "");
        load(file("t.csv", "n,phone\n3,'+3\n"), "'escapeFormulas': true");
        Run run = run();
        load(run, "", file("t.csv", header + "4,\"'+4\"\r\n5,\"'+5\"\r\n6,\"Total\"\r\n"));
        assertThat(run.notes).filteredOn(note -> note.contains("apostrophe")).hasSize(1);
        assertThat(rows("n", "phone")).containsExactly("1|'+1", "2|'+2", "3|+3", "4|+4", "5|+5", "6|Total");
    }

    @Test
    void cellsAreReadByTheTypeOfTheirColumn() {
        table(
                "(id INT AUTO_INCREMENT PRIMARY KEY, ok BOOL, flag BIT(1), t TIME, at TIMESTAMP NULL, e ENUM('a', 'b'), j JSON, b BLOB, d INT DEFAULT 7)");
        load(
                file(
                        "t.csv",
                        "id,ok,flag,t,at,e,j,b\n,TRUE,no,2:30 PM,2026-04-03T12:00:00+02:00,B,{},aGk=\n,,,,,,,aGk=\n"),
                "");
        assertThat(rows("id", "ok", "flag + 0", "t", "UNIX_TIMESTAMP(at)", "e", "j", "b", "d"))
                .containsExactly("1|1|0|14:30:00|1775210400|b|{}|hi|7", "2|∅|∅|∅|∅|∅|∅|hi|7");

        sql("TRUNCATE t");
        assertRefused(file("t.csv", "e\n2\n"), "line 2, column `e`.*members");
        assertRefused(file("t.csv", "b\ndeadbeef\n"), "line 2, column `b`.*hexadecimal");
        assertRefused(file("t.csv", "j\n{\n"), "line 2, column `j`");
        assertRefused(file("t.csv", "at\n2026-04-03 12:00Z\n2026-04-03 12:00\n"), "line 3, column `at`.*tzUtc");
    }

    private void assertLoads(String file, String options, String form) {
        sql("DELETE FROM t");
        load(file, options);
        assertThat(rows("id", "full_name", "born", "pay", "note")).as(form).isEqualTo(LOADED);
    }

    private void assertRefused(String file, String message) {
        assertThatThrownBy(() -> load(file, ""), "%s", message)
                .hasMessageContainingAll(file, "Nothing was loaded")
                .hasMessageFindingMatch(message);
        assertThat(count()).isZero();
    }
}
