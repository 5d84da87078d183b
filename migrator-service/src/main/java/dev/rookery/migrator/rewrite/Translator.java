package dev.rookery.migrator.rewrite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.migrator.rewrite.Finding.Verdict;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Takes each script of a dump through the rules, statement by statement. */
final class Translator {
    private final Contents dump;
    private final SourceFacts source;
    private final Abilities target;
    private final Policy policy;
    private final Overlay files;
    private final List<Site> schemaSites = new ArrayList<>();
    private final Map<SchemaObject, Site> sites = new LinkedHashMap<>();

    Translator(Contents dump, SourceFacts source, Abilities target, Policy policy) {
        this.dump = dump;
        this.source = source;
        this.target = target;
        this.policy = policy;
        files = new Overlay(dump.files());
    }

    Translation run() {
        dump.schemas().forEach(this::translate);
        checkOtherSchemas();
        leaveOutDependents();
        ObjectNode manifest = DumpJson.read(files, FileNames.MANIFEST, ObjectNode.class);
        // The definitions are now the target's kind, and a gate has checked the names against its letter case.
        manifest.withObject("/source/sysvars").put("version", target.version()).remove("lower_case_table_names");
        DumpJson.write(files, FileNames.MANIFEST, manifest);
        List<Finding> findings = Stream.concat(
                        Stream.concat(schemaSites.stream(), sites.values().stream())
                                .flatMap(site -> site.findings.stream()),
                        ServerSettings.compare(source.settings(), target.settings()).stream())
                .sorted(Comparator.comparing(Finding::verdict))
                .toList();
        Contents kept = Contents.read(new Contents(files, dump.manifest(), dump.schemas())
                .only(object -> site(object).obstacle() == null));
        return new Translation(kept, findings, sites.values().stream().anyMatch(Site::awaitsDefiner));
    }

    private void translate(Contents.Schema schema) {
        Set<String> functions = schema.objects(ObjectKind.FUNCTION).stream()
                .map(function -> function.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        Site own = new Site(source, target, policy, schema.name(), functions, null);
        schemaSites.add(own);
        schema.stems()
                .keySet()
                .forEach(object ->
                        sites.put(object.slot(), new Site(source, target, policy, schema.name(), functions, object)));
        Stream.concat(
                        Stream.of(schema.stem() + ".sql"),
                        schema.stems().keySet().stream().map(schema::script))
                .distinct()
                .forEach(name -> files.write(name, translate(dump.script(name), own)));
    }

    private byte[] translate(List<ScriptStep> script, Site ofSchema) {
        ByteArrayOutputStream result = new ByteArrayOutputStream();
        Map<String, String> given = new HashMap<>();
        String modeOnTarget = "";
        Site site = ofSchema;
        for (int i = 0; i < script.size(); i++) {
            ScriptStep step = script.get(i);
            Tokens sql = step.tokens();
            if (step.createsSchema()) {
                sql = Rules.apply(VersionComments.unwrap(sql.bytes(), "", source), ofSchema);
            } else if (step.creates()) {
                sql = create(step, given, modeOnTarget, siteOf(step, ofSchema));
            } else if (step.kind() == null) {
                // A setting belongs to the next object that is created.
                site = script.subList(i, script.size()).stream()
                        .filter(ScriptStep::creates)
                        .findFirst()
                        .map(next -> siteOf(next, ofSchema))
                        .orElse(site);
                given.put(Settings.variable(sql), sql.name(3));
                sql = Settings.apply(sql, site);
                modeOnTarget = Settings.variable(sql).equals("SQL_MODE") ? sql.name(3) : modeOnTarget;
            }
            write(sql, result);
        }
        return result.toByteArray();
    }

    private Tokens create(ScriptStep step, Map<String, String> settings, String modeOnTarget, Site site) {
        String client = settings.getOrDefault("CHARACTER_SET_CLIENT", "utf8mb4");
        Charset charset = ScriptStep.javaCharset(client);
        byte[] text = step.unqualified().bytes();
        if (client.equals("gb18030")) {
            text = new String(text, charset).getBytes(UTF_8);
            charset = UTF_8;
        }
        Tokens result = Rules.apply(VersionComments.unwrap(text, settings.getOrDefault("SQL_MODE", ""), source), site);
        Review.of(new String(result.bytes(), charset), modeOnTarget, site);
        return result;
    }

    private static void write(Tokens sql, ByteArrayOutputStream script) {
        String text = new String(sql.bytes(), ISO_8859_1);
        String delimiter = ";";
        while (text.contains(delimiter)) {
            delimiter += "$";
        }
        String statement = delimiter.equals(";") && !sql.is(0, "CREATE")
                ? text + ";\n"
                : "DELIMITER %2$s\n%1$s\n%2$s\nDELIMITER ;\n".formatted(text, delimiter);
        script.writeBytes(statement.getBytes(ISO_8859_1));
    }

    private void checkOtherSchemas() {
        List<String> migrated = dump.schemaNames();
        for (Site site : sites.values()) {
            for (SchemaObject used : site.uses) {
                if (migrated.contains(used.schema()) || target.has(used)) {
                    continue;
                }
                String detail = "It uses " + used.quoted() + ", which is neither migrated nor on the target.";
                if (site.is(ObjectKind.VIEW)) {
                    site.cannotLoad(Feature.MISSING_DEPENDENCY, Feature.MISSING_DEPENDENCY.error, detail);
                } else {
                    site.signOff(Feature.MISSING_DEPENDENCY, detail, null);
                }
            }
        }
    }

    /** Each takes the feature of what it needs, so that one entry in ACCEPT_FINDINGS covers both. */
    private void leaveOutDependents() {
        for (boolean more = true; more; ) {
            more = false;
            for (Site site : sites.values()) {
                for (SchemaObject used : site.uses) {
                    Site needed = sites.get(used.slot());
                    Feature obstacle = needed == null || site.obstacle() != null ? null : needed.obstacle();
                    if (obstacle == null) {
                        continue;
                    }
                    String detail = "It uses " + used.quoted() + ", which cannot be created.";
                    // The first table that a trigger names is its own.
                    if (site.is(ObjectKind.VIEW)
                            || (site.is(ObjectKind.TRIGGER)
                                    && used.equals(site.uses.iterator().next()))) {
                        site.cannotLoad(obstacle, 0, detail);
                        more = true;
                    } else {
                        site.report(obstacle, Verdict.RUNTIME_FAIL, 0, detail, null);
                    }
                }
            }
        }
    }

    private Site siteOf(ScriptStep step, Site ofSchema) {
        return site(new SchemaObject(requireNonNull(step.kind()), ofSchema.schema, step.name()));
    }

    private Site site(SchemaObject object) {
        Site site = sites.get(object.slot());
        if (site == null) {
            throw DumpJson.damaged(dump.files(), FileNames.MANIFEST, "it does not list the " + object);
        }
        return site;
    }
}
