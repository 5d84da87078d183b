package dev.rookery.masking.parse;

import dev.rookery.masking.model.Unreadable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.schema.Table;
import org.jspecify.annotations.Nullable;

/** Takes names out of the library's tree, and counts them off against those in the text. */
final class LibraryNames {
    private final Map<String, Integer> left;

    LibraryNames(Map<String, Integer> inText) {
        left = new HashMap<>(inText);
    }

    String take(String written) {
        String name = PlainText.decoded(written);
        left.merge(name.toLowerCase(Locale.ROOT), -1, Integer::sum);
        return name;
    }

    List<String> of(@Nullable Table table) {
        List<String> parts = new ArrayList<>();
        for (String part :
                table == null ? List.<String>of() : table.getNameParts().reversed()) {
            parts.add(part == null ? "" : take(part));
        }
        return parts;
    }

    String alias(@Nullable Alias alias) {
        return alias == null || alias.getName() == null ? "" : take(alias.getName());
    }

    List<String> columns(@Nullable Alias alias) {
        return alias == null || alias.getAliasColumns() == null
                ? List.of()
                : alias.getAliasColumns().stream()
                        .map(column -> take(column.name))
                        .toList();
    }

    Set<String> stray() {
        left.values().removeIf(count -> count <= 0);
        if (left.containsKey("select")) {
            throw new Unreadable("a subquery stands where it cannot be followed");
        }
        return Set.copyOf(left.keySet());
    }
}
