package jrun.launcher.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.bootstrap.caller.CallerFiles;
import jrun.launcher.config.ForeignVariables;
import jrun.launcher.config.Option;
import jrun.launcher.config.OtherLaunchers;
import jrun.launcher.config.Setting;
import jrun.launcher.config.Settings;
import jrun.model.request.JobRequest.Program;
import jrun.model.text.UsageException;
import org.jspecify.annotations.Nullable;

/** Works out one program's directory and environment. */
record ProgramBuilder(CallerFiles files, Settings settings) {
    Program build(List<String> command) {
        if (command.getFirst().isEmpty()) {
            throw new UsageException("the program's name is empty; is a variable in the script unset?");
        }
        String directory = settings.text(Option.WDIR);
        return new Program(command, files.absolute(directory == null ? "." : directory), inherited(), variables());
    }

    /** Null if no option has a say. */
    private @Nullable List<String> inherited() {
        Setting rule = settings.oneOf(
                Option.ENVALL, Option.ENVNONE, Option.ENVLIST, Option.GENVALL, Option.GENVNONE, Option.GENVLIST);
        if (rule == null) {
            return settings.isOn(Option.EXPORT) || settings.isOn(Option.EXPORT_ALL) ? Program.EVERY_VARIABLE : null;
        }
        if (rule.option() == Option.ENVALL || rule.option() == Option.GENVALL) {
            return Program.EVERY_VARIABLE;
        }
        var names = new ArrayList<String>();
        if (rule.option() == Option.ENVLIST || rule.option() == Option.GENVLIST) {
            for (String name : rule.text().split(",", -1)) {
                if (!name.isBlank()) {
                    names.add(name.strip());
                }
            }
        }
        return names;
    }

    private Map<String, String> variables() {
        var variables = new LinkedHashMap<String, String>();
        for (Setting setting : settings.all(Option.ENV, Option.GENV, Option.X, Option.MCA)) {
            String text = setting.text();
            int equals = text.indexOf('=');
            if (equals < 0) {
                passOn(text, variables);
            } else {
                String name = text.substring(0, equals);
                String value = text.substring(equals + 1);
                variables.put(setting.option() == Option.MCA ? mcaVariable(name, value) : name, value);
            }
        }
        return variables;
    }

    /** {@code -x NAME} and Open MPI's {@code -x PREFIX*}. A variable that is not set stays so, as scripts expect. */
    private void passOn(String pattern, Map<String, String> variables) {
        String prefix = pattern.endsWith("*") ? pattern.substring(0, pattern.length() - 1) : null;
        files.caller().environment().forEach((name, value) -> {
            if (prefix == null ? name.equals(pattern) : name.startsWith(prefix)) {
                variables.put(name, value);
            }
        });
    }

    private static String mcaVariable(String parameter, String value) {
        if (OtherLaunchers.isLauncherParameter(parameter) && ForeignVariables.hasNoEffect(parameter, value)) {
            throw new UsageException("--mca " + parameter + " is not supported, as it tunes Open MPI's own launcher;"
                    + " see --ssh-command, --ssh-option, --iface, --map-by and --bind-to");
        }
        return "OMPI_MCA_" + parameter;
    }
}
