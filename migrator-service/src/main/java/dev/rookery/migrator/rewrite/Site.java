package dev.rookery.migrator.rewrite;

import dev.rookery.migrator.rewrite.Finding.Verdict;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The object whose definition is being rewritten, what a rule may know of both servers, and what the rules found. */
final class Site {
    final SourceFacts source;
    final Abilities target;
    final Policy policy;
    final String schema;
    /** The schema's stored functions, in lower case. */
    final Set<String> functions;

    final Set<Finding> findings = new LinkedHashSet<>();
    /** The tables, views and stored functions that it names. */
    final Set<SchemaObject> uses = new LinkedHashSet<>();

    private final @Nullable SchemaObject object;
    private @Nullable Feature obstacle;
    private boolean awaitsDefiner;

    /** @param object null for the schema itself */
    Site(
            SourceFacts source,
            Abilities target,
            Policy policy,
            String schema,
            Set<String> functions,
            @Nullable SchemaObject object) {
        this.source = source;
        this.target = target;
        this.policy = policy;
        this.schema = schema;
        this.functions = functions;
        this.object = object;
    }

    SchemaObject object() {
        return Objects.requireNonNull(object);
    }

    boolean is(ObjectKind kind) {
        return object != null && object.kind() == kind;
    }

    /** A routine, trigger or event. Its text is as its author wrote it, and the server looks at its names only when it runs. */
    boolean isProgram() {
        return object != null && !object.kind().isTableLike();
    }

    void info(Feature feature, String detail, String rewrite) {
        report(feature, Verdict.INFO, feature.error, detail, rewrite);
    }

    void signOff(Feature feature, String detail, @Nullable String rewrite) {
        report(feature, Verdict.SIGN_OFF, feature.error, detail, rewrite);
    }

    /** If the finding is accepted, the object is left out. */
    void cannotLoad(Feature feature, int error, String detail) {
        obstacle = obstacle == null ? feature : obstacle;
        report(feature, Verdict.LOAD_FAIL, error, detail, null);
    }

    void report(Feature feature, Verdict verdict, int error, String detail, @Nullable String rewrite) {
        findings.add(new Finding(
                feature,
                verdict,
                verdict.severity(),
                error == 0 ? null : error,
                schema,
                object == null ? "schema" : object.kind().label(),
                object == null ? schema : object.name(),
                detail,
                rewrite));
    }

    /** The first reason why the object cannot be created. */
    @Nullable
    Feature obstacle() {
        return obstacle;
    }

    void awaitDefiner() {
        awaitsDefiner = true;
    }

    boolean awaitsDefiner() {
        return awaitsDefiner;
    }
}
