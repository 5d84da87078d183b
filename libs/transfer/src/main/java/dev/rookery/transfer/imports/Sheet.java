package dev.rookery.transfer.imports;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.server.BadValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV file as cells of text. */
final class Sheet {
    /** Stands for bytes that the character set does not have. Half a surrogate pair is in no valid text. */
    private static final char INVALID = '\uDFFF';

    private static final int MOST_CELLS = 16_384;

    /** Where the server's name is not one of Java's, or means something else there. */
    private static final Map<String, String> CHARSETS = Map.ofEntries(
            Map.entry("", "UTF-8"),
            Map.entry("utf8mb4", "UTF-8"),
            Map.entry("utf8mb3", "UTF-8"),
            Map.entry("latin1", "windows-1252"),
            Map.entry("latin7", "ISO-8859-13"),
            Map.entry("cp932", "windows-31j"),
            Map.entry("ujis", "EUC-JP"),
            Map.entry("eucjpms", "x-eucJP-Open"),
            Map.entry("koi8r", "KOI8-R"),
            Map.entry("koi8u", "KOI8-U"),
            Map.entry("macce", "x-MacCentralEurope"),
            Map.entry("ucs2", "UTF-16BE"),
            Map.entry("utf16le", "UTF-16LE"));

    /** @param cells without the spaces around those that are not quoted */
    record Row(long line, List<String> cells, BitSet quoted) {
        int filled() {
            int filled = 0;
            for (String cell : cells) {
                filled += cell.isEmpty() ? 0 : 1;
            }
            return filled;
        }

        long lastLine() {
            return line
                    + cells.stream()
                            .mapToLong(cell -> (cell + ".").lines().count() - 1)
                            .sum();
        }
    }

    private final InputFile file;
    private final Collector collector = new Collector();
    private final Iterator<Row> rows;

    Sheet(InputFile file, Reader text, char separator) {
        this.file = file;
        rows = CsvReader.builder()
                .fieldSeparator(separator)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .skipEmptyLines(false)
                .maxBufferSize(RowSource.LONGEST_ROW / 2)
                .build(collector, text)
                .iterator();
    }

    /** Passes a byte-order mark, which overrules the name. The stream supports marks. */
    static Charset charset(InputStream input, String name) throws IOException {
        input.mark(3);
        String start = HexFormat.of().formatHex(input.readNBytes(3));
        if (start.equals("efbbbf")) {
            return name.equals("binary") ? ISO_8859_1 : UTF_8;
        }
        input.reset();
        try {
            return start.startsWith("fffe") || start.startsWith("feff")
                    ? UTF_16
                    : name.equals("binary") ? ISO_8859_1 : Charset.forName(CHARSETS.getOrDefault(name, name));
        } catch (IllegalArgumentException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The characterSet " + name + " is not known for a .csv file.",
                    "Name one such as utf8mb4, latin1, cp1250 or utf16le.",
                    e);
        }
    }

    /** Invalid bytes are marked rather than thrown, so that their cell can be named. */
    static Reader decode(InputStream input, Charset charset) {
        return new InputStreamReader(
                input,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(INVALID)));
    }

    static boolean hasInvalidBytes(String cell) {
        for (int at = cell.indexOf(INVALID); at >= 0; at = cell.indexOf(INVALID, at + 1)) {
            if (at == 0 || !Character.isHighSurrogate(cell.charAt(at - 1))) {
                return true;
            }
        }
        return false;
    }

    /** Null at the end. An empty line is a row without cells. */
    @Nullable
    Row next() {
        try {
            return rows.hasNext() ? rows.next() : null;
        } catch (CsvParseException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            if (cause instanceof RookeryException known) {
                throw known;
            }
            String column = String.valueOf(collector.cells.size() + 1);
            String problem = String.valueOf(cause.getMessage());
            // The library has one kind of exception for all faults.
            if (problem.contains("maximum buffer size")) {
                throw file.fault(
                        collector.line,
                        column,
                        "the cell does not end within 32 MB, which is the limit",
                        "Look for a quote that is never closed. With a dialect, a cell may have 64 MB.");
            }
            throw file.fault(
                    collector.line,
                    column,
                    problem.replaceAll("(?s) \\(record starting.*", ""),
                    "Put the whole cell in quotes, and double each quote inside it.");
        }
    }

    private final class Collector extends CsvCallbackHandler<Row> {
        private long line;
        private List<String> cells = new ArrayList<>();
        private BitSet quoted = new BitSet();
        private long length;

        @Override
        protected void beginRecord(long startingLine) {
            line = startingLine;
            cells = new ArrayList<>(cells.size());
            quoted = new BitSet();
            length = 0;
        }

        @Override
        protected void addField(char[] text, int offset, int count, boolean isQuoted) {
            length += count;
            if (cells.size() == MOST_CELLS || length > RowSource.LONGEST_ROW) {
                throw file.fault(line, "", "the row is beyond the limit of 16,384 cells and 64 MB", BadValue.CORRECT);
            }
            String cell = new String(text, offset, count);
            quoted.set(cells.size(), isQuoted);
            cells.add(isQuoted ? cell : cell.trim());
        }

        @Override
        protected Row buildRecord() {
            return new Row(line, cells, quoted);
        }

        @Override
        protected RecordType getRecordType() {
            return RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return cells.size();
        }

        @Override
        protected void setComment(char[] text, int offset, int count) {
            throw new IllegalStateException("Comments are off");
        }

        @Override
        protected void setEmpty() {}
    }
}
