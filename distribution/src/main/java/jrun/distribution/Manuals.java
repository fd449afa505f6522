package jrun.distribution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

/** Writes the manual page and the shell completions, from the templates in src/main/manuals. */
final class Manuals {
    private Manuals() {}

    /** {@code module} is this module's folder. */
    static void write(Path module, String version, Path share) throws IOException {
        CommandLine jrun = CommandModel.create();
        Path templates = module.resolve("src/main/manuals");
        String page =
                ManPage.roff(jrun.getCommandSpec(), templates.resolve("manual.adoc"), module.resolve("target/manual"));
        String bash = Completions.bash(jrun, Files.readString(templates.resolve("completion.bash")));
        String zsh = Completions.zsh(bash, Files.readString(templates.resolve("completion.zsh")));
        write(share.resolve("man/man1/jrun.1"), page.replace("@VERSION@", version));
        write(share.resolve("bash-completion/completions/jrun"), bash);
        write(share.resolve("zsh/site-functions/_jrun"), zsh);
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
