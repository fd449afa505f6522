package jrun.model.hosts;

import static jrun.model.text.Text.quote;

import java.net.Inet6Address;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/**
 * One line of a hostfile or item of a host list, in the dialects of all three launchers:
 * {@code [user@]name[:slots][:adapter[:port]] [slots] [key=value...]}.
 */
public final class HostLine {
    /** For {@link #slots} and {@link #maxSlots}. */
    static final int UNSTATED = -1;

    private static final int HIGHEST_PORT = 65_535;
    private static final int HIGHEST_ADAPTER_PORT = 255;
    private static final int COLONS_IN_FULL_IPV6 = 7;

    final List<Host> hosts = new ArrayList<>();
    final Map<String, String> variables = new LinkedHashMap<>();
    int slots = UNSTATED;
    int maxSlots = UNSTATED;

    private @Nullable String user;
    private int port;

    /** Reads a line that is not blank and has no comment. */
    public HostLine(String text) {
        if (text.length() > Limits.HOST_LINE_LENGTH) {
            throw new UsageException("the line is longer than the limit of " + Limits.HOST_LINE_LENGTH + " characters");
        }
        List<String> fields = fields(text);
        if (fields.isEmpty()) {
            throw new UsageException("a host name is missing");
        }
        List<String> names = readAddress(fields.getFirst());
        for (String field : fields.subList(1, fields.size())) {
            readAttribute(field);
        }
        if (maxSlots != UNSTATED && slots > maxSlots) {
            throw new UsageException(slots + " slots are more than max_slots=" + maxSlots + "; correct one of them");
        }
        for (String name : names) {
            hosts.add(new Host(name, user, port));
        }
    }

    /** Splits at blanks, except those around punctuation: people write {@code a : 4} and {@code slots = 4}. */
    private static List<String> fields(String text) {
        var fields = new ArrayList<String>();
        var field = new StringBuilder();
        for (String piece : Text.fields(text)) {
            int length = field.length();
            boolean continues = length == 0
                    || ":=".indexOf(piece.charAt(0)) >= 0
                    || (":=,".indexOf(field.charAt(length - 1)) >= 0 && field.indexOf("::", length - 2) < 0);
            if (!continues) {
                fields.add(field.toString());
                field.setLength(0);
            }
            field.append(piece);
        }
        if (!field.isEmpty()) {
            fields.add(field.toString());
        }
        return fields;
    }

    private List<String> readAddress(String field) {
        int at = field.lastIndexOf('@');
        if (at >= 0) {
            setUser(field.substring(0, at));
        }
        String address = field.substring(at + 1);
        int close = address.indexOf(']');
        if (address.startsWith("[") && close > 0 && address.lastIndexOf(':', close) > 0) {
            readSuffix(address.substring(close + 1));
            return List.of(ipv6(address.substring(1, close)));
        }
        if (address.contains("::") || address.split(":", -1).length > COLONS_IN_FULL_IPV6) {
            return List.of(ipv6(address));
        }
        int colon = address.indexOf(':');
        String pattern = colon < 0 ? address : address.substring(0, colon);
        if (HostPattern.split(address).size() > 1) {
            throw new UsageException(quote(address) + " has a comma; write one host a line, as HOST or HOST:SLOTS");
        }
        List<String> names = HostPattern.expand(pattern);
        String name = names.getFirst();
        // A leading dash would reach ssh as an option, and a bare number is a count that has lost its host.
        if (!Text.isName(name, ".-_") || "-.".indexOf(name.charAt(0)) >= 0 || Text.number(name) >= 0) {
            throw new UsageException(quote(pattern.isEmpty() ? field : pattern)
                    + " is not a host name; write HOST, HOST:SLOTS or HOST slots=SLOTS");
        }
        readSuffix(address.substring(pattern.length()));
        return names;
    }

    private static String ipv6(String address) {
        int zone = address.indexOf('%');
        try {
            Inet6Address.ofLiteral(zone < 0 ? address : address.substring(0, zone));
            if (Text.isName(address, ":.%-_")) {
                return address;
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw new UsageException(
                quote(address) + " is not an IPv6 address; write HOST:SLOTS, or [ADDRESS]:SLOTS for IPv6");
    }

    /** Reads mpirun_rsh's {@code [:slots][:adapter[:port]]}. */
    private void readSuffix(String suffix) {
        String[] parts = suffix.split(":", -1);
        int next = 1;
        if (next < parts.length && !isAdapter(parts[next])) {
            setSlots(parts[next++]);
        }
        if (next < parts.length && isAdapter(parts[next])) {
            variables.put("MV2_IBA_HCA", parts[next++]);
            if (next < parts.length) {
                int adapterPort = number("the adapter's port", parts[next++], 1, HIGHEST_ADAPTER_PORT);
                variables.put("MV2_DEFAULT_PORT", Integer.toString(adapterPort));
            }
        }
        if (next < parts.length || !parts[0].isEmpty()) {
            throw new UsageException("cannot read " + quote(suffix)
                    + "; write HOST[:SLOTS][:ADAPTER[:PORT]], and an SSH port as port=PORT");
        }
    }

    private static boolean isAdapter(String text) {
        return Text.isName(text, "_-.") && Text.isLetter(text.charAt(0));
    }

    private void readAttribute(String field) {
        int equals = field.indexOf('=');
        if (equals < 0) {
            if (Text.isLetter(field.charAt(0))) {
                throw new UsageException("unexpected " + quote(field)
                        + " after the host; a file has one host a line and comments after #, and a list has commas");
            }
            setSlots(field);
            return;
        }
        String key = field.substring(0, equals);
        String value = field.substring(equals + 1);
        switch (key) {
            case "slots", "cpu", "count" -> setSlots(value);
            case "max_slots", "max-slots" -> maxSlots = once(key, maxSlots, number(key, value, 0, Limits.RANKS));
            case "port" -> port = once(key, port == 0 ? UNSTATED : port, number(key, value, 1, HIGHEST_PORT));
            case "user", "username" -> setUser(value);
            default ->
                throw new UsageException(
                        quote(key + "=") + " is not supported; a host takes slots=, max_slots=, user= and port=");
        }
    }

    private void setSlots(String value) {
        slots = once("the slot count", slots, number("the slot count", value, 0, Limits.RANKS));
    }

    private void setUser(String name) {
        if (user != null) {
            throw new UsageException("the user is given twice; keep one");
        }
        if (!Text.isName(name, "._-@\\$") || name.startsWith("-")) {
            throw new UsageException(quote(name) + " is not a user name; write USER@HOST");
        }
        user = name;
    }

    private static int once(String what, int before, int value) {
        if (before != UNSTATED) {
            throw new UsageException(what + " is given twice; keep one");
        }
        return value;
    }

    private static int number(String what, String text, int least, int most) {
        long value = Text.number(text);
        if (value < least || value > most) {
            throw new UsageException(
                    what + " must be a whole number from " + least + " to " + most + ", not " + quote(text));
        }
        return (int) value;
    }
}
