package jrun.model.text;

import java.util.ArrayList;
import java.util.List;

/** The small steps of reading typed text, without regular expressions, which are slow to load. */
public final class Text {
    private static final int LONGEST_QUOTE = 80;

    private Text() {}

    /** Includes the no-break space, which comes with text pasted from a web page. */
    public static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c);
    }

    public static boolean isBlank(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!isBlank(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    public static boolean isLetter(char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    }

    public static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    /** Whether the text is not empty and holds only ASCII letters, digits and the given punctuation. */
    public static boolean isName(String text, String punctuation) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!isLetter(c) && !isDigit(c) && punctuation.indexOf(c) < 0) {
                return false;
            }
        }
        return !text.isEmpty();
    }

    /** Whether a word is {@code NAME=value}, as a shell would see it. */
    public static boolean isAssignment(String word) {
        int equals = word.indexOf('=');
        return equals > 0 && !isDigit(word.charAt(0)) && isName(word.substring(0, equals), "_");
    }

    /** The value of a string of digits, or -1 for any other text. One too large to hold gives the largest value. */
    public static long number(String text) {
        long value = text.isEmpty() ? -1 : 0;
        for (int i = 0; i < text.length(); i++) {
            if (!isDigit(text.charAt(i))) {
                return -1;
            }
            value = value >= Long.MAX_VALUE / 10 ? Long.MAX_VALUE : value * 10 + (text.charAt(i) - '0');
        }
        return value;
    }

    /** Splits at blanks. */
    public static List<String> fields(String line) {
        var fields = new ArrayList<String>();
        int start = 0;
        for (int i = 0; i <= line.length(); i++) {
            if (i == line.length() || isBlank(line.charAt(i))) {
                if (i > start) {
                    fields.add(line.substring(start, i));
                }
                start = i + 1;
            }
        }
        return fields;
    }

    /** Quotes the user's text for a message: cut short, and with what a terminal would hide or obey spelled out. */
    public static String quote(String text) {
        var quoted = new StringBuilder("'");
        for (char c : text.substring(0, Math.min(text.length(), LONGEST_QUOTE)).toCharArray()) {
            if (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) {
                quoted.append(String.format("\\u%04x", (int) c));
            } else {
                quoted.append(c);
            }
        }
        return quoted + (text.length() > LONGEST_QUOTE ? "...'" : "'");
    }
}
