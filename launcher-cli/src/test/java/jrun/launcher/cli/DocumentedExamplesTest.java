package jrun.launcher.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jrun.linux.Proc;
import jrun.model.text.ShellWords;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Parses every jrun command in the fenced blocks of the README and docs. A block marked {@code file=NAME} is a file for
 * the commands after it. A comment {@code # ranks: a b} or {@code # refused: words} is checked, and so is the output
 * under a {@code -show}.
 */
class DocumentedExamplesTest {
    private static final Path PROJECT = Path.of("..");
    private static final Pattern BLOCK = Pattern.compile("(?ms)^```\\w*(?: file=(\\S+))?\n(.*?)^```$");
    private static final Pattern COMMAND =
            Pattern.compile("(?m)^ *(?:\\$ )?(?:\\w+=\\S* )*(?:\\S*/)?jrun (?!.*\\[options])(.*)\n");
    private static final Pattern CLAIM = Pattern.compile("# (ranks|refused): (.*)");
    private static final Pattern SHELL_OPERATOR = Pattern.compile("\\d?[<>|&;].*");

    @TempDir
    Path homes;

    @TestFactory
    List<DynamicTest> everyExample() throws IOException {
        var tests = new ArrayList<DynamicTest>();
        try (Stream<Path> pages = Stream.concat(Files.list(PROJECT), Files.list(PROJECT.resolve("docs")))) {
            for (Path page : pages.filter(path -> path.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                addExamples(page, tests);
            }
        }
        assertThat(tests).hasSizeGreaterThan(30);
        return tests;
    }

    private void addExamples(Path page, List<DynamicTest> tests) throws IOException {
        var files = new HashMap<>(Map.of("hosts", "node[1-4]:4\n"));
        Matcher block = BLOCK.matcher(Files.readString(page));
        while (block.find()) {
            if (block.group(1) != null) {
                files.put(block.group(1), block.group(2));
            }
            String text = block.group(2).replace("\\\n", "");
            Matcher command = COMMAND.matcher(text);
            while (command.find()) {
                var user = new User(Files.createTempDirectory(homes, "home"));
                files.forEach(user::file);
                String line = command.group(1);
                String output = command.group().startsWith("$") ? text.substring(command.end()) : "";
                tests.add(dynamicTest(page.getFileName() + ": " + line, () -> check(user, line, output)));
            }
        }
    }

    private static void check(User user, String example, String output) {
        String line = ShellWords.join(ShellWords.split(example).stream()
                .takeWhile(word -> !SHELL_OPERATOR.matcher(word).matches())
                .toList());
        Matcher claim = CLAIM.matcher(example);
        if (!claim.find()) {
            if (user.types(line) instanceof Command.Run run && run.show() && !output.isEmpty()) {
                assertThat(Show.describe(run.job(), "", Map.of())).startsWith(output.split("(?m)^\\.\\.\\.$")[0]);
            }
        } else if (claim.group(1).equals("refused")) {
            assertThat(user.refusal(line)).contains(claim.group(2));
        } else {
            assertThat(user.placement(line)).isEqualTo(claim.group(2).replace("here", Proc.hostName()));
        }
    }
}
