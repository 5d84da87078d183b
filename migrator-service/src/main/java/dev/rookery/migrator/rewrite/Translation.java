package dev.rookery.migrator.rewrite;

import java.util.List;

/**
 * A dump's definitions as the target takes them.
 *
 * @param contents less the objects that cannot be created
 * @param findings the gravest first
 * @param awaitsDefiners some object's definer is an account that is still to be made
 */
public record Translation(Contents contents, List<Finding> findings, boolean awaitsDefiners) {
    public static Translation of(Contents dump, SourceFacts source, Abilities target, Policy policy) {
        return new Translator(dump, source, target, policy).run();
    }
}
