package dev.rookery.transfer.imports;

import dev.rookery.contracts.ByteScan;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.server.BadValue;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Errors;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A warning or an error with which the server met some rows. */
record Trouble(int code, String message) {
    static final int DUPLICATE = 1062;
    private static final Set<Integer> LOCKS = Set.of(Errors.LOCK_WAIT_TIMEOUT, 1213, 4060);
    /** They come before the warning that names the column. */
    private static final Set<Integer> PRELUDES = Set.of(1958, 1411, 4036, 4037, 4038, 4039, 4040);

    private static final int INVALID_STRING = 1300;
    private static final int OVER_PACKET = 1301;
    private static final int BAD_GEOMETRY = 1416;
    private static final Pattern AT_ROW = Pattern.compile(" at row (\\d{1,18})$");
    private static final Pattern UNDECODABLE = Pattern.compile("value: '" + Mapping.UNDECODABLE + "(\\d+)'$");

    static Trouble of(RookeryException failure) {
        return new Trouble(
                Errors.numberOf(failure),
                failure.getCause() == null
                        ? failure.failure().problem()
                        : String.valueOf(failure.getCause().getMessage()));
    }

    static Optional<Trouble> mostTelling(List<Trouble> warnings) {
        return warnings.stream()
                .filter(warning -> !PRELUDES.contains(warning.code()))
                .findFirst()
                .or(() -> warnings.stream().findFirst());
    }

    boolean isAboutLocks() {
        return LOCKS.contains(code);
    }

    boolean isDuplicate() {
        return code == DUPLICATE;
    }

    /** Counted from 1 in its statement; 0 if the server does not say. */
    long row() {
        Matcher row = AT_ROW.matcher(message);
        return row.find() ? Long.parseLong(row.group(1)) : 0;
    }

    RookeryException failure(Chunk chunk, long row, TargetTable target) {
        FileImport.Wire wire = chunk.origin().wire();
        List<Mapping.Field> fields = wire.mapping().fields();
        InputFile file = chunk.origin().file();
        long line = chunk.line(row);
        Matcher undecodable = UNDECODABLE.matcher(message);
        if (undecodable.find()) {
            Mapping.Field field = fields.get(Integer.parseInt(undecodable.group(1)));
            return file.fault(line, field.quoted(), field.decoding() + " cannot read the value", BadValue.CORRECT);
        }
        String problem = target.shown(code, AT_ROW.matcher(message).replaceFirst(""));
        String column = target.columnsIn(message);
        if (code == INVALID_STRING || message.startsWith("Incorrect string value")) {
            return file.fault(
                    line,
                    column.isEmpty() ? fieldThatIsNotUtf8(chunk, row) : column,
                    problem,
                    "If the file is in another character set, name it in the option characterSet. Else the column's own cannot hold the text.");
        }
        if (code == BAD_GEOMETRY) {
            column = fields.stream()
                    .filter(field -> field.column() != null && field.column().family() == Column.Family.PACKED)
                    .map(Mapping.Field::quoted)
                    .collect(Collectors.joining(" or "));
        }
        return file.fault(
                line,
                column,
                problem,
                switch (code) {
                    case DUPLICATE -> "Correct the file, or set replaceDuplicates or skipDuplicates.";
                    case OVER_PACKET -> "Raise max_allowed_packet on the server, then run the import again.";
                    default -> BadValue.CORRECT;
                });
    }

    private static String fieldThatIsNotUtf8(Chunk chunk, long row) {
        FileImport.Wire wire = chunk.origin().wire();
        List<Mapping.Field> fields = wire.mapping().fields();
        ByteArrayOutputStream collected = new ByteArrayOutputStream();
        chunk.send(row, row + 1, collected::write);
        byte[] text = collected.toByteArray();
        FieldScanner scanner = new FieldScanner(wire.format(), wire.characterSet(), fields.size());
        scanner.scan(text, 0, text.length);
        for (int i = 0; i < fields.size() && wire.characterSet().startsWith("utf8"); i++) {
            byte[] value = Arrays.copyOfRange(text, scanner.start(i), scanner.end(i));
            if (!ByteScan.isUtf8(value, 0, value.length)) {
                return fields.get(i).quoted();
            }
        }
        return "";
    }
}
