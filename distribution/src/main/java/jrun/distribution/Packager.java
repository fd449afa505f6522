package jrun.distribution;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Makes target/jrun and its tarball from the jars that Maven has gathered. */
public final class Packager {
    private static final String MODULES = "java.base,java.logging,jdk.net,jdk.unsupported";

    /** A class cache is dropped if a jar's time has changed, and archives keep only whole seconds. */
    private static final FileTime JAR_TIME = FileTime.fromMillis(1_700_000_000_000L);

    private final Path project;
    private final Path work;
    private final Path tree;
    private final String version;

    private Packager(Path project, String version) {
        this.project = project;
        this.version = version;
        work = project.resolve("distribution/target");
        tree = project.resolve("target/jrun");
    }

    /** Takes the project's folder, its version, and the class path to ship. */
    public static void main(String[] arguments) throws IOException, GeneralSecurityException {
        new Packager(Path.of(arguments[0]).toRealPath(), arguments[1])
                .build(Stream.of(arguments[2].split(":", -1)).map(Path::of).toList());
    }

    private void build(List<Path> jars) throws IOException, GeneralSecurityException {
        Files.createDirectories(tree.getParent());
        Files.deleteIfExists(tree.resolveSibling("built"));
        Tools.run("rm", "-rf", tree.toString());
        Tools.run("cp", "-r", project.resolve("distribution/src/main/tree").toString(), tree.toString());
        Tools.run("cp", "-a", runtime().toString(), tree.resolve("runtime").toString());
        orderProviders(tree.resolve("runtime/conf/security/java.security"));
        Path libraries = Files.createDirectory(tree.resolve("lib/libraries"));
        var modules = new ArrayList<Path>();
        for (Path jar : jars) {
            if (jar.endsWith("target/" + jar.getFileName())) {
                modules.add(jar);
            } else {
                Files.copy(jar, libraries.resolve(jar.getFileName()));
            }
        }
        mergeOwnJars(modules, tree.resolve("lib/jrun.jar"));
        for (Path jar : files(tree.resolve("lib"), ".jar")) {
            Files.setLastModifiedTime(jar, JAR_TIME);
        }
        Files.writeString(
                tree.resolve("lib/roles/common"), "\n-Djrun.build=" + buildId() + "\n", StandardOpenOption.APPEND);
        Manuals.write(project.resolve("distribution"), version, tree.resolve("share"));
        Files.copy(project.resolve("LICENSE"), tree.resolve("LICENSE"));
        new ClassCaches(tree).create();
        Tools.run("chmod", "-R", "a+rX,go-w", tree.toString());
        Tools.run(
                "tar",
                "--create",
                "--use-compress-program=gzip -1",
                "--owner=0",
                "--group=0",
                "--file=" + tree.resolveSibling("jrun-" + version + ".tar.gz"),
                "--directory=" + tree.getParent(),
                "jrun");
        Files.writeString(tree.resolveSibling("built"), "");
    }

    /** It depends on the JDK alone, so it is linked once. */
    private Path runtime() throws IOException {
        Path runtime = work.resolve("runtime-" + Runtime.version() + "-" + Integer.toHexString(MODULES.hashCode()));
        if (!Files.exists(runtime)) {
            Path unfinished = work.resolve("runtime-unfinished");
            Tools.run("rm", "-rf", unfinished.toString());
            Tools.run(
                    System.getProperty("java.home") + "/bin/jlink",
                    "--add-modules=" + MODULES,
                    "--no-header-files",
                    "--no-man-pages",
                    "--strip-java-debug-attributes",
                    "--output=" + unfinished);
            Files.move(unfinished, runtime);
        }
        return runtime;
    }

    /** Providers are loaded in order until one has the algorithm. Agents need only the first two of these. */
    private static void orderProviders(Path settings) throws IOException {
        var lines = new ArrayList<>(Files.readAllLines(settings));
        lines.removeIf(line -> line.isBlank() || line.startsWith("#") || line.startsWith("security.provider."));
        List<String> providers = List.of("SUN", "SunJCE", "SunEC", "SunRsaSign");
        providers.forEach(name -> lines.add("security.provider." + (providers.indexOf(name) + 1) + "=" + name));
        Files.write(settings, lines);
    }

    /** One jar is one file to open at each start. Its bytes depend on the classes alone, and so does the build's id. */
    private void mergeOwnJars(List<Path> modules, Path merged) throws IOException {
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, version);
        try (OutputStream file = Files.newOutputStream(merged);
                var out = new JarOutputStream(file)) {
            out.putNextEntry(entry(JarFile.MANIFEST_NAME));
            manifest.write(out);
            for (Path module : modules) {
                try (var jar = new JarFile(module.toFile())) {
                    for (String name :
                            jar.stream().map(JarEntry::getName).sorted().toList()) {
                        if (name.startsWith("jrun/") && !name.endsWith("/")) {
                            out.putNextEntry(entry(name));
                            try (InputStream in = jar.getInputStream(jar.getEntry(name))) {
                                in.transferTo(out);
                            }
                        }
                    }
                }
            }
        }
    }

    private static JarEntry entry(String name) {
        var entry = new JarEntry(name);
        entry.setTimeLocal(LocalDateTime.of(2020, 1, 1, 0, 0));
        return entry;
    }

    private String buildId() throws IOException, GeneralSecurityException {
        byte[] hash = MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(tree.resolve("lib/jrun.jar")));
        return version + "+" + HexFormat.of().formatHex(hash, 0, 6);
    }

    private static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }
}
