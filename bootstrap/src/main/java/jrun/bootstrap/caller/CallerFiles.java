package jrun.bootstrap.caller;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import jrun.linux.OsText;
import jrun.model.hosts.HostList;
import jrun.model.request.Caller;
import jrun.model.text.Limits;
import jrun.model.text.UsageException;

/**
 * Resolves and reads the files that a command names. A name is relative to the directory of the process that ran jrun,
 * and need not be valid UTF-8.
 */
public record CallerFiles(Caller caller) {
    /** Thrown in place of reading a file that only the caller's own process may read, because it can be read once. */
    public static final class OnlyForCaller extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Whether the name, like /dev/stdin or /dev/fd/3, means another file to each process. */
    public boolean dependsOnProcess(String name) {
        String path = absolute(name);
        return name.equals("-")
                || path.startsWith("/proc/")
                || (path.startsWith("/dev/") && !path.startsWith("/dev/shm/"));
    }

    /** Keeps {@code ..}, whose meaning depends on symbolic links. */
    public String absolute(String name) {
        if (name.startsWith("/")) {
            return name;
        }
        String directory = caller.directory();
        String relative = name.startsWith("./") ? name.substring(2) : name;
        return name.equals(".") ? directory : directory + (directory.endsWith("/") ? "" : "/") + relative;
    }

    public Path path(String name) {
        // A URI is the only way to give a Path bytes that the locale cannot spell.
        var uri = new StringBuilder("file://");
        for (byte b : OsText.encode(absolute(name).replace('\0', '?'))) {
            if (b != '/') {
                uri.append('%').append(HexFormat.of().toHexDigits(b));
            } else if (uri.length() == "file://".length() || uri.charAt(uri.length() - 1) != '/') {
                uri.append('/');
            }
        }
        return Path.of(URI.create(uri.toString()));
    }

    public HostList hostfile(String name) {
        var list = new HostList("hostfile " + name);
        list.addLines(name, read("hostfile", name, Limits.HOSTFILE_MEGABYTES));
        return list;
    }

    /**
     * Reads a text file, or stdin for {@code -}.
     *
     * @param kind what the file is, for messages
     */
    public String read(String kind, String name, int mostMegabytes) {
        if (!caller.isThisProcess()
                && (dependsOnProcess(name) || (!Files.isRegularFile(path(name)) && Files.exists(path(name))))) {
            throw new OnlyForCaller();
        }
        String file = kind + " " + name;
        byte[] bytes;
        try (InputStream in = Files.newInputStream(path(name.equals("-") ? "/dev/stdin" : name))) {
            bytes = in.readNBytes((mostMegabytes << 20) + 1);
        } catch (NoSuchFileException _) {
            throw new UsageException("cannot read " + file + ": no such file"
                    + (name.startsWith("/") ? "" : " in " + caller.directory()));
        } catch (AccessDeniedException _) {
            throw new UsageException("cannot read " + file + ": permission denied");
        } catch (IOException e) {
            throw new UsageException("cannot read " + file + ": " + e.getMessage());
        }
        if (bytes.length > mostMegabytes << 20) {
            throw new UsageException(file + " is larger than the limit of " + mostMegabytes + " MB");
        }
        String text = OsText.decode(bytes);
        if (text.indexOf('\0') >= 0) {
            throw new UsageException(file + " holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text");
        }
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }
}
