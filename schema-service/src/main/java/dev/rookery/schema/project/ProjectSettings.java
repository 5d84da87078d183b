package dev.rookery.schema.project;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.nio.file.Path;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A project's msm.project.json. It is kept as a tree, since other tools add keys of their own. */
public final class ProjectSettings {
    static final String FILE = "msm.project.json";

    private static final int FORMAT = 1;

    private final ObjectNode json;
    private final SchemaName schemaName;

    private ProjectSettings(ObjectNode json) {
        this.json = json;
        schemaName = new SchemaName(json.path("schemaName").asString(""));
    }

    static ProjectSettings of(SchemaName name, Licence licence) {
        Licence.Copyright copyright = licence.copyrights().getFirst();
        ObjectNode json = Json.MAPPER
                .createObjectNode()
                .put("formatVersion", FORMAT)
                .put("schemaName", name.text())
                .put("schemaFileName", name.fileName())
                .put("license", licence.name())
                .put("customLicense", licence.customText());
        json.putArray("copyrights")
                .addObject()
                .put("holder", copyright.holder())
                .put("yearOfCreation", copyright.firstYear())
                .put("tracksUpdates", true);
        // MySQL Shell reads only this older form.
        json.put("copyrightHolder", copyright.holder()).put("yearOfCreation", copyright.firstYear());
        json.putArray("schemaDependencies");
        Placeholders.namesIn(name.text())
                .forEach(placeholder -> json.withObjectProperty("substitutions").putObject(placeholder));
        return new ProjectSettings(json);
    }

    static ProjectSettings read(String text, Path file) {
        JsonNode json;
        try {
            json = Json.MAPPER.readTree(text.startsWith("\uFEFF") ? text.substring(1) : text);
        } catch (JacksonException e) {
            String place =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            throw unusable(file, "is not JSON" + place + ": " + e.getOriginalMessage());
        }
        JsonNode format = json.path("formatVersion");
        if (!format.isMissingNode() && format.asInt(Integer.MAX_VALUE) > FORMAT) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "%s has formatVersion %s, and Rookery reads %d.".formatted(file, format, FORMAT),
                    "Use a newer Rookery, or the tool that wrote the project.");
        }
        if (!json.path("schemaName").isString()) {
            throw unusable(file, "has no schemaName");
        }
        if (json.hasNonNull("substitutions") && !json.get("substitutions").isObject()) {
            throw unusable(file, "has substitutions that are not an object");
        }
        ProjectSettings settings = new ProjectSettings(json.asObject());
        if (!settings.fileName().matches("[^/\\\\\\p{Cc}\\p{Cs}]+")) {
            throw unusable(file, "has a schemaFileName that is no plain file name");
        }
        return settings;
    }

    static String thisYear() {
        return Year.now(ZoneId.systemDefault()).toString();
    }

    public SchemaName schemaName() {
        return schemaName;
    }

    /** What the names of the project's files start with. */
    public String fileName() {
        return text(json, "schemaFileName", schemaName.fileName());
    }

    /** @param given a value by placeholder */
    public Placeholders placeholders(@Nullable JsonNode given) {
        return new Placeholders(json.path("substitutions"), given);
    }

    public ObjectNode toJson() {
        return json.deepCopy();
    }

    String header() {
        List<Licence.Copyright> copyrights = json.path("copyrights").isArray()
                ? json.get("copyrights")
                        .valueStream()
                        .map(entry -> copyright(entry, "holder", false))
                        .toList()
                : List.of(copyright(json, "copyrightHolder", true));
        return new Licence(text(json, "license", Licence.NONE), text(json, "customLicense", ""), copyrights).header();
    }

    String toText() {
        DefaultIndenter indenter = new DefaultIndenter("    ", "\n");
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator("")
                        .withObjectEmptySeparator(""))
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter);
        return Json.MAPPER.writer().with(printer).writeValueAsString(json) + "\n";
    }

    private static Licence.Copyright copyright(JsonNode entry, String holderKey, boolean tracksByDefault) {
        return new Licence.Copyright(
                text(entry, holderKey, ""),
                text(entry, "yearOfCreation", thisYear()),
                entry.path("tracksUpdates").asBoolean(tracksByDefault)
                        ? thisYear()
                        : text(entry, "yearOfLastUpdate", ""));
    }

    private static String text(JsonNode parent, String key, String fallback) {
        return parent.hasNonNull(key) ? parent.get(key).asString(fallback) : fallback;
    }

    private static RookeryException unusable(Path file, String flaw) {
        return new RookeryException(ErrorCode.BAD_CONFIGURATION, file + " " + flaw + ".", "Correct the file.");
    }
}
