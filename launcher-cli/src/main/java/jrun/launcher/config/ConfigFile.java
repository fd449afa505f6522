package jrun.launcher.config;

import static jrun.model.text.Text.quote;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.Setting.Source;
import jrun.model.hosts.HostPattern;
import jrun.model.text.Limits;
import jrun.model.text.ShellWords;
import jrun.model.text.UsageException;

/** A YAML file of defaults, or of a whole job. Its keys are the options' names, and a job adds {@code programs}. */
public final class ConfigFile {
    private static final List<String> HOST_ATTRIBUTES = List.of("slots", "max_slots", "user", "port");

    public final List<Setting> settings = new ArrayList<>();
    public final List<Segment> programs = new ArrayList<>();

    private final CallerFiles files;

    private ConfigFile(CallerFiles files, String name, Source source) {
        this.files = files;
        boolean isJob = source == Source.JOB_FILE;
        String text = files.read(isJob ? "job file" : "configuration", name, Limits.CONFIG_MEGABYTES);
        Yaml.parse(name, text).entries("the file").forEach((key, value) -> {
            if (isJob && key.equals("programs")) {
                value.items().forEach(this::addProgram);
            } else {
                add(option(key, value, isJob ? "programs" : "env"), key, value, source, settings);
            }
        });
    }

    static List<Setting> readDefaults(CallerFiles files, String name, Source source) {
        return new ConfigFile(files, name, source).settings;
    }

    public static ConfigFile readJob(CallerFiles files, String name) {
        return new ConfigFile(files, name, Source.JOB_FILE);
    }

    private static Option option(String key, Yaml value, String otherKey) {
        Option option = Option.named(key);
        if (option == null) {
            var keys = new ArrayList<>(List.of(otherKey));
            for (Option known : Option.values()) {
                if (known.canHaveDefault()) {
                    keys.add(known.key());
                }
            }
            throw unknownKey(key, value, keys);
        }
        if (!option.canHaveDefault()) {
            throw value.error(option.spelling() + " works only on the command line"
                    + (option.isRepeatable() ? "; set variables under env" : ""));
        }
        return option;
    }

    private static UsageException unknownKey(String key, Yaml value, List<String> keys) {
        return value.error("unknown key " + quote(key) + Spelling.suggest(key, keys));
    }

    private void add(Option option, String key, Yaml value, Source source, List<Setting> into) {
        if (option == Option.ENV) {
            variables(value).forEach((name, text) -> into.add(new Setting(option, name + "=" + text, source, key)));
        } else if (option.value == Value.NAMES) {
            into.add(new Setting(option, String.join(",", texts(value, key)), source, value.place() + ": " + key));
        } else if (option.isRepeatable()) {
            if (value.items().isEmpty()) {
                throw value.error(key + " is empty; fill it or leave it out");
            }
            for (Yaml item : value.items()) {
                String place = item.place() + ": " + key;
                into.add(
                        option == Option.HOSTS && item.mapping() != null
                                ? host(item, source, place)
                                : new Setting(option, item.text(key), source, place));
            }
        } else {
            into.add(new Setting(option, expandHome(option, value.text(key)), source, value.place() + ": " + key));
        }
    }

    /** No shell has seen the file, so a leading tilde is still there. */
    private String expandHome(Option option, String text) {
        boolean isPath = option.value == Value.FILE || option.value == Value.DIRECTORY;
        return isPath && (text.startsWith("~/") || text.equals("~"))
                ? files.caller().environment().getOrDefault("HOME", "~") + text.substring(1)
                : text;
    }

    /** Writes the mapping as a hostfile line, so that one reader checks both. */
    private static Setting host(Yaml item, Source source, String place) {
        var attributes = new StringBuilder();
        String name = null;
        Map<String, String> variables = Map.of();
        for (Map.Entry<String, Yaml> entry : item.entries("a host").entrySet()) {
            String key = entry.getKey();
            if (key.equals("name")) {
                name = entry.getValue().text(key);
            } else if (key.equals("env")) {
                variables = variables(entry.getValue());
            } else if (HOST_ATTRIBUTES.contains(key)) {
                attributes.append(" " + key + "=" + entry.getValue().text(key));
            } else {
                throw entry.getValue()
                        .error("unknown key " + quote(key) + "; a host is HOST:SLOTS with no space, or has the keys"
                                + " name, slots, max_slots, user, port and env");
            }
        }
        if (name == null) {
            throw item.error("this host has no name; add 'name: HOST'");
        }
        var lines = new ArrayList<String>();
        for (String pattern : HostPattern.split(name)) {
            lines.add(pattern + attributes);
        }
        return new Setting(Option.HOSTS, String.join(",", lines), source, place, variables);
    }

    private static Map<String, String> variables(Yaml env) {
        var variables = new LinkedHashMap<String, String>();
        env.entries("env").forEach((name, value) -> {
            if (name.isEmpty() || name.contains("=") || name.contains("\0")) {
                throw value.error(quote(name) + " is not the name of a variable; write NAME: value");
            }
            variables.put(name, value.text(name));
        });
        return variables;
    }

    private void addProgram(Yaml program) {
        var own = new ArrayList<Setting>();
        var command = new ArrayList<String>();
        program.entries("a program").forEach((key, value) -> {
            if (key.equals("command")) {
                command.addAll(command(value));
                return;
            }
            Option option = option(key, value, "command");
            if (option.scope == Option.Scope.JOB) {
                throw value.error(key + " is for the whole job; move it to the top level");
            }
            add(option, key, value, Source.JOB_FILE_PROGRAM, own);
        });
        if (command.isEmpty()) {
            throw program.error("this program has no command; add 'command: [./app, ARG]'");
        }
        programs.add(new Segment(command, own));
    }

    private static List<String> command(Yaml value) {
        String line = value.scalar();
        try {
            if (line != null) {
                return ShellWords.split(line);
            }
        } catch (UsageException e) {
            throw e.at(value.place());
        }
        return texts(value, "each word of a command");
    }

    private static List<String> texts(Yaml value, String what) {
        return value.items().stream().map(item -> item.text(what)).toList();
    }
}
