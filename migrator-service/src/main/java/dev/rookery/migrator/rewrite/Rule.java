package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;

/** One rewrite of a CREATE statement. It returns the statement as it is if there is nothing to do. */
interface Rule {
    Tokens apply(Tokens sql, Site site);

    /** Looks at each token, from the last to the first, so that an inner call is rewritten before the outer one. */
    interface AtToken extends Rule {
        Tokens at(Tokens sql, int index, Site site);

        @Override
        default Tokens apply(Tokens sql, Site site) {
            Tokens result = sql;
            for (int index = sql.size() - 1; index >= 0; index--) {
                result = at(result, index, site);
            }
            return result;
        }
    }

    /** Looks at each column, key and constraint of a table. The server has quoted every name, so a word is a keyword. */
    interface AtElement extends Rule {
        /** Returns what stands in the element's place. */
        List<Tokens> at(CreateTable.Element element, CreateTable table, Site site);

        @Override
        default Tokens apply(Tokens sql, Site site) {
            CreateTable table = new CreateTable(sql);
            List<Tokens> items = new ArrayList<>();
            table.elements().forEach(element -> items.addAll(at(element, table, site)));
            return items.equals(table.elements().stream()
                            .map(CreateTable.Element::tokens)
                            .toList())
                    ? sql
                    : table.withElements(items).tokens();
        }
    }
}
