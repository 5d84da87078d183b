package dev.rookery.gateway.mcp;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rookery.gateway.skills.Skill;
import dev.rookery.tools.ToolRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The skills as prompts, which a person picks, and as resources, which a model can read. For both eras. */
final class McpSkills {
    static final String PROMPTS_LIST = "prompts/list";
    static final String PROMPTS_GET = "prompts/get";
    static final String RESOURCES_LIST = "resources/list";
    static final String RESOURCES_READ = "resources/read";
    static final String TEMPLATES_LIST = "resources/templates/list";
    static final Set<String> METHODS =
            Set.of(PROMPTS_LIST, PROMPTS_GET, RESOURCES_LIST, RESOURCES_READ, TEMPLATES_LIST);

    private static final String MARKDOWN = "text/markdown";

    private final ToolRegistry registry;

    private record Prompts(List<Prompt> prompts) {}

    private record Prompt(String name, String description) {}

    private record PromptText(String description, List<Turn> messages) {}

    private record Turn(String role, Content content) {}

    private record Content(String type, String text) {}

    private record Resources(List<Resource> resources) {}

    private record Resource(
            String uri,
            String name,
            String description,
            @JsonProperty("mimeType") String mimeType) {}

    private record Templates(
            @JsonProperty("resourceTemplates") List<String> none) {}

    private record Contents(List<ResourceText> contents) {}

    private record ResourceText(
            String uri, @JsonProperty("mimeType") String mimeType, String text) {}

    McpSkills(ToolRegistry registry) {
        this.registry = registry;
    }

    /** @throws McpTools.BadCall if the request names no skill that is offered */
    Record answer(Message.Request request) {
        Map<?, ?> params = request.params();
        return switch (request.method()) {
            case PROMPTS_LIST ->
                new Prompts(offered()
                        .map(skill -> new Prompt(skill.label(), text(skill).description()))
                        .toList());
            case PROMPTS_GET -> {
                Skill.Text text = text(find(params.get("name"), Skill::label, PROMPTS_LIST));
                yield new PromptText(text.description(), List.of(new Turn("user", new Content("text", text.body()))));
            }
            case RESOURCES_LIST ->
                new Resources(offered()
                        .map(skill -> new Resource(
                                uri(skill), skill.label(), text(skill).description(), MARKDOWN))
                        .toList());
            case RESOURCES_READ -> {
                Skill skill = find(params.get("uri"), McpSkills::uri, RESOURCES_LIST);
                yield new Contents(List.of(
                        new ResourceText(uri(skill), MARKDOWN, text(skill).file())));
            }
            case TEMPLATES_LIST -> new Templates(List.of());
            default -> throw new IllegalArgumentException(request.method());
        };
    }

    private Stream<Skill> offered() {
        return Stream.of(Skill.values())
                .filter(skill -> registry.find(skill.neededTool()).isPresent());
    }

    private Skill find(@Nullable Object asked, Function<Skill, String> key, String listing) {
        return offered()
                .filter(skill -> key.apply(skill).equals(asked))
                .findFirst()
                .orElseThrow(() -> new McpTools.BadCall("No such skill. " + listing + " shows those that there are."));
    }

    private Skill.Text text(Skill skill) {
        return Skill.Text.of(registry.spell(skill.file()));
    }

    private static String uri(Skill skill) {
        return "skill://" + skill.label() + "/SKILL.md";
    }
}
