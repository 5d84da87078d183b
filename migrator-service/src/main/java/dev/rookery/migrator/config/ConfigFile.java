package dev.rookery.migrator.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorTools.Mode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** migration.yaml: a {@code mode}, and a flat {@code env} of texts. */
public final class ConfigFile {
    private static final String NAME = "migration.yaml";
    private static final String EXAMPLE = "migration.yaml.example";

    private final Home folder;

    public ConfigFile(Path migratorHome) {
        folder = new Home(migratorHome.resolve("config"));
    }

    public Path path() {
        return folder.file(NAME);
    }

    public Path example() {
        return folder.file(EXAMPLE);
    }

    public boolean exists() {
        return Files.exists(path());
    }

    public Map<String, String> read() {
        if (!exists()) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND, "No migration is configured.", "Call migrator.set_config first.");
        }
        try (InputStream input = Files.newInputStream(path())) {
            if (new Load(LoadSettings.builder().build()).loadFromInputStream(input) instanceof Map<?, ?> file
                    && file.get("env") instanceof Map<?, ?> env) {
                return flatten(env);
            }
            throw damaged("it has no `env` mapping");
        } catch (MarkedYamlEngineException e) {
            // The parser's own message quotes the line, which may hold a password.
            throw damaged("it is not YAML"
                    + e.getProblemMark()
                            .map(mark -> " at line " + (mark.getLine() + 1))
                            .orElse(""));
        } catch (YamlEngineException e) {
            throw damaged("it is not YAML in UTF-8");
        } catch (IOException e) {
            throw RookeryException.io("read", path(), e);
        }
    }

    public void write(Mode mode, Map<String, String> env) {
        Map<String, Object> file = new LinkedHashMap<>();
        file.put("mode", mode.id());
        file.put("env", new TreeMap<>(env));
        Dump yaml = new Dump(
                DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).build());
        folder.write(NAME, yaml.dumpToString(file).getBytes(UTF_8));
        folder.write(
                EXAMPLE,
                Stream.of(Key.values())
                        .map(key -> "  # %s\n  %s: \"%s\"\n".formatted(key.doc, key, key.fallback))
                        .collect(Collectors.joining("", "mode: one_step\nenv:\n", ""))
                        .getBytes(UTF_8));
    }

    /** The values as they are stored, from YAML or JSON. */
    public static Map<String, String> flatten(Map<?, ?> env) {
        Map<String, String> flat = new TreeMap<>();
        List<String> problems = new ArrayList<>();
        env.forEach((key, value) -> {
            switch (value) {
                case null -> flat.put(String.valueOf(key), "");
                case Boolean flag -> flat.put(String.valueOf(key), flag ? "1" : "0");
                case Number number -> flat.put(String.valueOf(key), number.toString());
                case String text -> flat.put(String.valueOf(key), text);
                default -> problems.add(key + " is a list or an object, and must be one text, such as \"a,b\"");
            }
        });
        Config.refuse(problems);
        return flat;
    }

    private RookeryException damaged(String reason) {
        return new RookeryException(
                ErrorCode.BAD_CONFIGURATION,
                path() + " cannot be read: " + reason + ".",
                "Correct it, or replace it with migrator.set_config.");
    }
}
