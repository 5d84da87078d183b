package dev.rookery.schema.script;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** A script's text, cut at its banners. An edit gives a new text in which all else is as it was. */
public final class SectionedScript {
    /** The name of what stands before the first banner. */
    public static final String LICENSE = "license";

    static final String BYTE_ORDER_MARK = "\uFEFF";

    private final String text;
    private final String name;
    private final String lineEnd;
    private final List<Banner> banners;
    private final List<Section> sections = new ArrayList<>();

    /** @param name for messages */
    public SectionedScript(String text, String name) {
        this.text = text;
        this.name = name;
        lineEnd = lineEnd(text);
        int start = text.startsWith(BYTE_ORDER_MARK) ? 1 : 0;
        banners = new ArrayList<>(List.of(new Banner(LICENSE, "", start, start, 1, 1)));
        banners.addAll(Banner.findAll(text, name));
        Map<String, Banner> seen = new HashMap<>();
        for (int i = 0; i < banners.size(); i++) {
            Banner banner = banners.get(i);
            Banner earlier = seen.put(banner.number(), banner);
            if (earlier != null) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "%s has section %s twice, at lines %d and %d."
                                .formatted(name, banner.number(), earlier.line(), banner.line()),
                        "Join the two under one banner.");
            }
            String body = withLineFeeds(text.substring(banner.end(), bodyEnd(i)));
            int blankLines = (int) body.substring(0, contentStart(body)).lines().count();
            sections.add(new Section(banner.number(), banner.title(), trimmed(body), banner.lineAfter() + blankLines));
        }
    }

    /** Whether text cannot go into a section, because it has a banner or what would read as a damaged one. */
    public static boolean holdsBanner(String content) {
        try {
            return !Banner.findAll(content, "").isEmpty();
        } catch (RookeryException damaged) {
            return true;
        }
    }

    public String name() {
        return name;
    }

    /** As it was read. */
    public String text() {
        return text;
    }

    /** With LF line ends and no byte-order mark. */
    public String plainText() {
        return withLineFeeds(text.substring(banners.getFirst().start()));
    }

    /** In the file's order; {@link #LICENSE} is the first. */
    public List<Section> sections() {
        return List.copyOf(sections);
    }

    public boolean has(SectionId id) {
        return indexOf(id.number()) >= 0;
    }

    /** An absent section reads as an empty one. */
    public Section section(SectionId id) {
        int index = indexOf(id.number());
        return index < 0 ? new Section(id.number(), "", "", 1) : sections.get(index);
    }

    /** The section that a user names. */
    public Section require(String typedId) {
        int index = indexOf(number(typedId));
        if (index < 0) {
            throw noSection(typedId);
        }
        return sections.get(index);
    }

    /** The whole text, with this content as the section's body. A section that the script may have is added. */
    public String withBody(String typedId, String content) {
        String body =
                trimmed((content.startsWith(BYTE_ORDER_MARK) ? content.substring(1) : content).replace("\r\n", "\n"));
        if (holdsBanner(body)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The content holds a section banner.",
                    "Give one section's SQL, without its banner.");
        }
        if (banners.size() == 1) {
            throw noSection(typedId);
        }
        String number = number(typedId);
        int index = indexOf(number);
        if (index == 0) {
            return spliced(banners.getFirst().end(), bodyEnd(0), body.isEmpty() ? "" : body + "\n\n");
        }
        if (index > 0) {
            return spliced(banners.get(index).end(), bodyEnd(index), spaced(body));
        }
        SectionId id = SectionId.of(number).filter(this::mayHave).orElseThrow(() -> noSection(typedId));
        int at = banners.stream()
                .skip(1)
                .filter(banner -> banner.number().compareTo(number) > 0)
                .findFirst()
                .map(Banner::start)
                .orElse(text.length());
        return spliced(at, at, id.around(body));
    }

    /** The whole text, with a change made to a section's body just as the file has it. */
    String withEdit(String number, UnaryOperator<String> edit) {
        int index = indexOf(number);
        int start = banners.get(index).end();
        return text.substring(0, start)
                + edit.apply(text.substring(start, bodyEnd(index)))
                + text.substring(bodyEnd(index));
    }

    Optional<Section> find(String number) {
        return sections.stream()
                .filter(section -> section.number().equals(number))
                .findFirst();
    }

    /** A body as it stands between two banners. */
    static String spaced(String body) {
        return body.isEmpty() ? "\n" : "\n" + body + "\n\n";
    }

    /** That of the first line. A lone CR counts only in a text without LF. */
    static String lineEnd(String text) {
        int feed = text.indexOf('\n');
        if (feed < 0) {
            return text.indexOf('\r') < 0 ? "\n" : "\r";
        }
        return feed > 0 && text.charAt(feed - 1) == '\r' ? "\r\n" : "\n";
    }

    private String withLineFeeds(String part) {
        return part.replace(lineEnd.equals("\r") ? "\r" : "\r\n", "\n");
    }

    private String spliced(int from, int to, String lines) {
        boolean atLineStart = from == banners.getFirst().start() || "\r\n".indexOf(text.charAt(from - 1)) >= 0;
        return text.substring(0, from)
                + (atLineStart ? "" : lineEnd)
                + lines.replace("\n", lineEnd)
                + text.substring(to);
    }

    private static String trimmed(String body) {
        if (body.isBlank()) {
            return "";
        }
        int end = body.indexOf('\n', body.stripTrailing().length());
        return body.substring(contentStart(body), end < 0 ? body.length() : end);
    }

    /** The start of the first line that is not blank. */
    private static int contentStart(String body) {
        int first = 0;
        while (first < body.length() && Character.isWhitespace(body.charAt(first))) {
            first++;
        }
        return body.lastIndexOf('\n', first - 1) + 1;
    }

    private boolean mayHave(SectionId id) {
        char series = id.number().charAt(0);
        if (id == SectionId.SETTINGS || series == '9') {
            return true;
        }
        boolean update = has(SectionId.UPDATE)
                || (!has(SectionId.DEVELOPMENT)
                        && !has(SectionId.VERSION)
                        && banners.stream().anyMatch(banner -> banner.number().startsWith("2")));
        return !has(SectionId.DEPLOYMENT) && id != SectionId.OBSOLETE && series == (update ? '2' : '1');
    }

    private int bodyEnd(int index) {
        return index + 1 < banners.size() ? banners.get(index + 1).start() : text.length();
    }

    private int indexOf(String number) {
        return banners.stream().map(Banner::number).toList().indexOf(number);
    }

    private static String number(String typedId) {
        String id = typedId.strip();
        return id.matches("\\d{1,2}") ? "0".repeat(3 - id.length()) + id : id.equalsIgnoreCase(LICENSE) ? LICENSE : id;
    }

    private RookeryException noSection(String typedId) {
        return new RookeryException(
                ErrorCode.NOT_FOUND,
                "%s has no section %.40s.".formatted(name, typedId),
                banners.size() == 1
                        ? "It has no banners at all; name a script of a schema project."
                        : banners.stream().map(Banner::number).collect(Collectors.joining(", ", "It has: ", ".")));
    }
}
