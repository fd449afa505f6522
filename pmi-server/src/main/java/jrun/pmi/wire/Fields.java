package jrun.pmi.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.linux.OsText;
import jrun.pmi.node.PmiProtocolException;
import org.jspecify.annotations.Nullable;

/** The named values of one command, in the order sent. */
final class Fields {
    private final List<String> names = new ArrayList<>();
    private final List<String> values = new ArrayList<>();
    private final Map<String, String> firstByName = new HashMap<>();

    /**
     * Parses {@code a=1 b=2}. Clients send spaces in values unescaped, so a value runs up to the next of the names
     * that its command is known to have.
     */
    static Fields ofLine(String line, List<String> knownNames) {
        var fields = new Fields();
        int start = 0;
        for (int space = line.indexOf(' ', 1); space >= 0; space = line.indexOf(' ', space + 1)) {
            if (fields.startsField(line, start, space + 1, knownNames)) {
                fields.add(line.substring(start, space));
                start = space + 1;
            }
        }
        if (!line.isEmpty()) {
            fields.add(line.substring(start));
        }
        return fields;
    }

    /** Parses {@code a=1;b=2;}, in which {@code ;;} stands for a semicolon. */
    static Fields ofMessage(String message) {
        var fields = new Fields();
        var field = new StringBuilder();
        int i = 0;
        while (i < message.length()) {
            char c = message.charAt(i++);
            if (c != ';') {
                field.append(c);
            } else if (message.startsWith(";", i)) {
                field.append(message.charAt(i++));
            } else {
                fields.add(field.toString());
                field.setLength(0);
            }
        }
        if (!field.isEmpty()) {
            throw new PmiProtocolException(
                    "sent a PMI-2 message that does not end in a semicolon: " + PmiProtocolException.quote(message));
        }
        return fields;
    }

    /** Turns a value's bytes into the form that jrun uses for arguments and paths. */
    static String text(String value) {
        return OsText.decode(value.getBytes(ISO_8859_1));
    }

    static int count(String what, String value) {
        int count = integer(what, value);
        if (count < 0) {
            throw new PmiProtocolException("sent " + count + " for " + what + ", which cannot be negative");
        }
        return count;
    }

    static int integer(String what, String value) {
        try {
            return Integer.parseInt(value.strip());
        } catch (NumberFormatException notANumber) {
            throw new PmiProtocolException(
                    "sent " + PmiProtocolException.quote(value) + " for " + what + ", which is not a number");
        }
    }

    void add(String field) {
        int equals = field.indexOf('=');
        if (equals < 1) {
            throw new PmiProtocolException(
                    "sent " + PmiProtocolException.quote(field) + " where PMI expects name=value");
        }
        names.add(field.substring(0, equals));
        values.add(field.substring(equals + 1));
        firstByName.putIfAbsent(names.getLast(), values.getLast());
    }

    @Nullable
    String find(String name) {
        return firstByName.get(name);
    }

    String get(String name, String otherwise) {
        return firstByName.getOrDefault(name, otherwise);
    }

    String get(String name) {
        String value = find(name);
        if (value == null) {
            throw new PmiProtocolException("sent a PMI command that lacks its " + name + " field");
        }
        return value;
    }

    int count(String name) {
        return count("the PMI field " + name, get(name, "0"));
    }

    /** Cuts before each field of this name, for a command that repeats a group of fields. */
    List<Fields> groups(String firstName) {
        var groups = new ArrayList<Fields>();
        for (int i = 0; i < names.size(); i++) {
            if (names.get(i).equals(firstName)) {
                groups.add(new Fields());
            }
            if (!groups.isEmpty()) {
                groups.getLast().add(names.get(i) + "=" + values.get(i));
            }
        }
        return groups;
    }

    private boolean startsField(String line, int currentField, int offset, List<String> knownNames) {
        for (String name : knownNames) {
            if (line.startsWith(name, offset)
                    && line.startsWith("=", offset + name.length())
                    && find(name) == null
                    && !line.startsWith(name + "=", currentField)) {
                return true;
            }
        }
        return false;
    }
}
