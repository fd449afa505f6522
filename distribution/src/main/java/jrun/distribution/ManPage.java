package jrun.distribution;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jrun.launcher.config.Defaults;
import org.asciidoctor.Asciidoctor;
import org.asciidoctor.Options;
import org.asciidoctor.SafeMode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.codegen.docgen.manpage.ManPageGenerator;

/** jrun(1). picocli writes AsciiDoc, manual.adoc sets it among the prose, and Asciidoctor makes roff of that. */
final class ManPage {
    private ManPage() {}

    /** Asciidoctor takes seconds to start, so the result is kept in {@code work} under a hash of the input. */
    static String roff(CommandSpec jrun, Path template, Path work) throws IOException {
        ManPageGenerator.generateManPage(work.toFile(), null, new boolean[0], true, jrun);
        String page = Files.readString(template).replace("@SYSTEM_FILE@", Defaults.SYSTEM_FILE);
        int hash = (page + Files.readString(work.resolve("jrun.adoc"))).hashCode();
        Path roff = work.resolve("jrun-" + Integer.toHexString(hash) + ".1");
        if (!Files.exists(roff)) {
            Path unfinished = work.resolve("unfinished.1");
            try (Asciidoctor asciidoctor = Asciidoctor.Factory.create()) {
                Options options = Options.builder()
                        .backend("manpage")
                        .standalone(true)
                        .safe(SafeMode.SAFE) // The default forbids includes.
                        .baseDir(work.toFile())
                        .build();
                Files.writeString(unfinished, asciidoctor.convert(page, options));
            }
            Files.move(unfinished, roff);
        }
        return Files.readString(roff);
    }
}
