package jrun.launcher.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes the manual page and shell completions when the distribution is built. */
public final class Manuals {
    private Manuals() {}

    /** Takes the distribution's share directory. */
    public static void main(String[] arguments) throws IOException {
        write(Path.of(arguments[0]));
    }

    public static void write(Path shareDirectory) throws IOException {
        write(shareDirectory.resolve("man/man1/jrun.1"), ManPage.text());
        write(shareDirectory.resolve("bash-completion/completions/jrun"), Completions.bash());
        write(shareDirectory.resolve("zsh/site-functions/_jrun"), Completions.zsh());
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
