package jrun.model.text;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A command written on one line, with a shell's quotes and comments and none of its expansions. */
public final class ShellWords {
    private ShellWords() {}

    public static List<String> split(String line) {
        var words = new ArrayList<String>();
        int at = 0;
        while (at < line.length() && line.charAt(at) != '#') {
            at = Text.isBlank(line.charAt(at)) ? at + 1 : readWord(line, at, words);
        }
        return words;
    }

    private static int readWord(String line, int start, List<String> words) {
        var word = new StringBuilder();
        char quote = 0;
        int at = start;
        while (at < line.length() && (quote != 0 || !Text.isBlank(line.charAt(at)))) {
            char c = line.charAt(at++);
            if (quote == 0 && (c == '\'' || c == '"')) {
                quote = c;
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else if (c == '\\' && at < line.length() && isEscaped(line.charAt(at), quote)) {
                word.append(line.charAt(at++));
            } else {
                word.append(c);
            }
        }
        if (quote != 0) {
            throw new UsageException("the quote in " + Text.quote(line.substring(start)) + " is never closed");
        }
        words.add(word.toString());
        return at;
    }

    private static boolean isEscaped(char next, char quote) {
        return quote == 0 || (quote == '"' && "\"\\$`".indexOf(next) >= 0);
    }

    /** Writes words so that a shell would read them back. */
    public static String join(List<String> words) {
        var line = new StringJoiner(" ");
        for (String word : words) {
            line.add(Text.isName(word, "_-./:=,@%+") ? word : "'" + word.replace("'", "'\\''") + "'");
        }
        return line.toString();
    }
}
