package jrun.launcher.config;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.Setting.Source;
import jrun.model.text.UsageException;

/** The values that options have before the command line is read: from the site's file, the user's, and JRUN_*. */
public final class Defaults {
    public static final String SYSTEM_FILE = "/etc/jrun/config.yaml";

    /** What jrun gives to ranks, which may run jrun again, and what its start script reads. */
    private static final List<String> NOT_OPTIONS = List.of(
            "JRUN_RANK",
            "JRUN_SIZE",
            "JRUN_LOCAL_RANK",
            "JRUN_LOCAL_SIZE",
            "JRUN_JOB_ID",
            "JRUN_PRELOAD_DIR",
            "JRUN_JVM_OPTIONS",
            "JRUN_RUNTIME_DIR");

    private Defaults() {}

    public static Settings read(CallerFiles files, String systemFile) {
        Map<String, String> environment = files.caller().environment();
        var settings = new ArrayList<Setting>();
        addFile(files, systemFile, Source.SYSTEM_FILE, settings);
        String configHome = environment.getOrDefault("XDG_CONFIG_HOME", "");
        String home = environment.getOrDefault("HOME", "");
        if (configHome.startsWith("/") || !home.isEmpty()) {
            String directory = configHome.startsWith("/") ? configHome : home + "/.config";
            addFile(files, directory + "/jrun/config.yaml", Source.USER_FILE, settings);
        }
        environment.forEach((name, value) -> {
            if (name.startsWith("JRUN_") && !value.isEmpty() && !NOT_OPTIONS.contains(name)) {
                addVariable(name, value, settings);
            }
        });
        return Settings.NONE.with(settings);
    }

    private static void addFile(CallerFiles files, String name, Source source, List<Setting> settings) {
        if (Files.exists(files.path(name))) {
            settings.addAll(ConfigFile.readDefaults(files, name, source));
        }
    }

    private static void addVariable(String name, String value, List<Setting> settings) {
        var options = new HashMap<String, Option>();
        for (Option option : Option.values()) {
            if (option.canHaveDefault()) {
                options.put(option.variable(), option);
            } else if (option.variable().equals(name) && option != Option.VERSION) {
                throw new UsageException(
                        name + " is set, but " + option.spelling() + " works only on the command line; unset it");
            }
        }
        Option option = options.get(name);
        if (option != null) {
            settings.add(new Setting(option, value, Source.VARIABLE, name));
            return;
        }
        // Scripts have JRUN_ variables of their own, such as JRUN_HOME, so only a near miss is taken for a typo.
        String meant = Spelling.nearest(name, options.keySet(), name.length() < "JRUN_".length() + 8 ? 1 : 2);
        if (meant != null) {
            throw new UsageException("unknown variable " + name + "; did you mean " + meant + "?");
        }
    }
}
