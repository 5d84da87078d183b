package dev.rookery.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.source.tree.BinaryTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ConditionalExpressionTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.ParenthesizedTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Reads every failure and its advice out of the source, for docs/messages.md. It needs only the JDK. */
final class MessageCatalogue {
    private static final String VARIES = "…";
    /** Stands for a method's nth parameter, until a caller fills it in. */
    private static final Pattern PARAMETER = Pattern.compile("\0(\\d+)\0");

    private static final Pattern FORMAT = Pattern.compile("%(?:(\\d+)\\$)?[-,.\\d]*[a-zA-Z%]");
    private static final Pattern SENTENCE = Pattern.compile("\\pL \\pL");
    private static final int DEEPEST_FACTORY = 4;

    /** The messages that a method leaves to its callers to word, by "Class.method/parameters". */
    private final Map<String, Set<Message>> factories = new HashMap<>();

    private final Map<String, ExpressionTree> constants = new HashMap<>();
    private final Map<String, Set<String>> rowsByCode = new TreeMap<>();

    private record Message(String code, String problem, String advice) {
        boolean needsItsCaller() {
            return Stream.of(code, problem, advice)
                    .anyMatch(text ->
                            text.contains("\0") && text.replaceAll("\\PL", "").length() < 5);
        }
    }

    public static void main(String[] arguments) throws IOException {
        Files.writeString(Path.of("docs/messages.md"), markdown(Path.of("")));
    }

    static String markdown(Path root) throws IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<CompilationUnitTree> units = new ArrayList<>();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, UTF_8);
                Stream<Path> all = Files.walk(root)) {
            List<Path> sources = all.filter(file -> root.relativize(file)
                            .toString()
                            .matches("(?!\\.|bench/|libs/testing/).*/src/main/java/.*\\.java"))
                    // It only puts a place before another's message.
                    .filter(file -> !file.endsWith("Failure.java"))
                    .toList();
            ((JavacTask) compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources)))
                    .parse()
                    .forEach(units::add);
        }
        MessageCatalogue catalogue = new MessageCatalogue();
        for (int pass = 0; pass <= DEEPEST_FACTORY; pass++) {
            catalogue.rowsByCode.clear();
            units.forEach(unit -> catalogue.new Reader(unit).scan(unit, null));
        }
        StringBuilder page = new StringBuilder("""
                # Messages

                <!-- Generated from the source by `scripts/messages`. Do not edit. -->

                Each failure that Rookery words itself, under its [code](errors.md), with the advice that comes with it. `…` stands
                for a part that varies, such as a name or the advice of a deeper cause, and `{ a / b }` for either.
                """);
        catalogue.rowsByCode.forEach((code, rows) -> page.append("\n## ")
                .append(code)
                .append("\n\n| Message | What to do |\n|---|---|\n")
                .append(String.join("", rows)));
        return page.toString();
    }

    private final class Reader extends TreeScanner<Void, Void> {
        private final String type;
        private final Map<String, String> names = new HashMap<>();
        private String method = "";

        Reader(CompilationUnitTree unit) {
            type = Path.of(unit.getSourceFile().getName())
                    .getFileName()
                    .toString()
                    .replace(".java", "");
        }

        @Override
        public Void visitMethod(MethodTree tree, Void unused) {
            method = type + "." + tree.getName() + "/" + tree.getParameters().size();
            names.clear();
            for (VariableTree parameter : tree.getParameters()) {
                boolean isText = parameter.getType().toString().matches("String|ErrorCode");
                names.put(parameter.getName().toString(), isText ? "\0" + names.size() + "\0" : VARIES);
            }
            return scan(tree.getBody(), null);
        }

        @Override
        public Void visitVariable(VariableTree tree, Void unused) {
            String name = tree.getName().toString();
            if (tree.getInitializer() != null && String.valueOf(tree.getType()).equals("String")) {
                if (name.matches("[A-Z_0-9]+")) {
                    constants.put(type + "." + name, tree.getInitializer());
                } else {
                    names.put(name, text(tree.getInitializer(), type));
                }
            }
            return super.visitVariable(tree, null);
        }

        @Override
        public Void visitNewClass(NewClassTree tree, Void unused) {
            if (tree.getIdentifier().toString().matches("RookeryException|Failure")
                    && tree.getArguments().size() >= 3) {
                List<String> parts = texts(tree.getArguments(), type);
                add(new Message(parts.get(0), parts.get(1), parts.get(2)));
            }
            return super.visitNewClass(tree, null);
        }

        @Override
        public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
            String called = tree.getMethodSelect() + "/" + tree.getArguments().size();
            for (Message open : List.copyOf(factory(called))) {
                List<String> given = texts(tree.getArguments(), type);
                add(new Message(fill(open.code, given), fill(open.problem, given), fill(open.advice, given)));
            }
            return super.visitMethodInvocation(tree, null);
        }

        /** Called on an object, inherited or imported, it is known by its name if no other has it. */
        private Set<Message> factory(String called) {
            if (called.matches("[A-Z]\\w*\\.\\w+/\\d+")) {
                return factories.getOrDefault(called, Set.of());
            }
            String name = "." + called.substring(called.lastIndexOf('.') + 1);
            List<String> alike = factories.keySet().stream()
                    .filter(key -> key.endsWith(name))
                    .toList();
            return factories.getOrDefault(alike.size() == 1 ? alike.getFirst() : type + "." + called, Set.of());
        }

        private void add(Message message) {
            if (message.needsItsCaller()) {
                factories.computeIfAbsent(method, key -> new LinkedHashSet<>()).add(message);
            } else if (SENTENCE.matcher(message.problem + message.advice).find()) {
                String code = message.code.matches("[A-Z_]+") ? message.code : "With the code of their cause";
                rowsByCode
                        .computeIfAbsent(code, key -> new TreeSet<>())
                        .add("| " + cell(message.problem) + " | " + cell(message.advice) + " |\n");
            }
        }

        private List<String> texts(List<? extends ExpressionTree> trees, String owner) {
            return trees.stream().map(tree -> text(tree, owner)).toList();
        }

        private String text(Tree tree, String owner) {
            return switch (tree) {
                case LiteralTree literal ->
                    literal.getValue() == null ? VARIES : literal.getValue().toString();
                case ParenthesizedTree inner -> text(inner.getExpression(), owner);
                case BinaryTree sum when sum.getKind() == Tree.Kind.PLUS -> sum(sum, owner);
                case ConditionalExpressionTree choice ->
                    either(text(choice.getTrueExpression(), owner), text(choice.getFalseExpression(), owner));
                case IdentifierTree name -> names.getOrDefault(name.toString(), constant(owner, name.toString()));
                case MemberSelectTree field ->
                    field.getExpression().toString().equals("ErrorCode")
                            ? field.getIdentifier().toString()
                            : constant(
                                    field.getExpression().toString(),
                                    field.getIdentifier().toString());
                case MethodInvocationTree call
                when call.getMethodSelect() instanceof MemberSelectTree select
                        && select.getIdentifier().contentEquals("formatted") ->
                    format(text(select.getExpression(), owner), texts(call.getArguments(), owner));
                default -> VARIES;
            };
        }

        /** Such as {@code line + 1}, which is no text. */
        private String sum(BinaryTree sum, String owner) {
            return sum.getRightOperand().getKind() == Tree.Kind.INT_LITERAL
                    ? VARIES
                    : text(sum.getLeftOperand(), owner) + text(sum.getRightOperand(), owner);
        }

        private String constant(String owner, String name) {
            ExpressionTree value = constants.get(owner + "." + name);
            return value == null ? VARIES : text(value, owner);
        }
    }

    private static String either(String one, String other) {
        if (one.length() < 3 && other.length() < 3) {
            return one.length() >= other.length() ? one : other;
        }
        return "{ " + one + " / " + other + " }";
    }

    private static String format(String template, List<String> values) {
        Iterator<String> next = values.iterator();
        return FORMAT.matcher(template)
                .replaceAll(slot -> Matcher.quoteReplacement(
                        switch (slot.group()) {
                            case "%%" -> "%";
                            case "%n" -> " ";
                            default ->
                                slot.group(1) != null
                                        ? values.get(Integer.parseInt(slot.group(1)) - 1)
                                        : next.hasNext() ? next.next() : VARIES;
                        }));
    }

    private static String fill(String text, List<String> given) {
        return PARAMETER
                .matcher(text)
                .replaceAll(slot -> Matcher.quoteReplacement(given.get(Integer.parseInt(slot.group(1)))));
    }

    private static String cell(String text) {
        return PARAMETER
                .matcher(text)
                .replaceAll(VARIES)
                .replaceAll("…+", VARIES)
                .replaceAll("[\\s\\p{Cntrl}]+", " ")
                .replace("|", "\\|")
                .replaceAll("<(?=[^`]*(`[^`]*`[^`]*)*$)", "&lt;")
                .strip();
    }
}
