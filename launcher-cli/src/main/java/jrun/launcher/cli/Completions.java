package jrun.launcher.cli;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jrun.launcher.config.Option;
import jrun.launcher.config.Subcommand;
import jrun.launcher.config.Value;
import jrun.model.text.ShellWords;

/** Completion scripts. Both stop offering jrun's options at the program, as jrun stops reading them there. */
final class Completions {
    private static final String BASH = """
            # bash completion for jrun
            _jrun() {
                local current=${COMP_WORDS[COMP_CWORD]} subcommand=run option= values=0 i word
                for ((i = 1; i < COMP_CWORD; i++)); do
                    word=${COMP_WORDS[i]}
                    # bash splits a=b and host:4 into three words.
                    if [[ $word == [=@] || ($word == : && ${COMP_WORDS[i + 1]} != -*) ]]; then
                        ((i++, values = values > 0 ? values - 1 : 0))
                    elif ((values > 0)); then
                        ((values--))
                    elif [[ $word == : ]]; then
                        subcommand=run
                    elif [[ $subcommand == program || ${COMP_WORDS[i + 1]} == = && $word != -* ]]; then
                        continue
                    elif [[ $word == -* ]]; then
                        option=${word#-}
                        option=${option#-}
                        case $option in
                            %s) values=2 ;;
                            %s) values=1 ;;
                        esac
                    elif [[ $i == 1 && " %s " == *" $word "* ]]; then
                        subcommand=$word
                    elif [[ $subcommand == run ]]; then
                        subcommand=program
                    fi
                done
                local -a what=(-f)
                if ((values > 0)); then
                    case $option in
            %s            *) return ;;
                    esac
                elif [[ $current == -* ]]; then
                    case $subcommand in
            %s        esac
                elif [[ $subcommand == run && $current != */* ]]; then
                    what=(-c)
                    ((COMP_CWORD > 1)) || what+=(-W '%3$s')
                fi
                mapfile -t COMPREPLY < <(compgen "${what[@]}" -- "$current")
            }
            complete -o filenames -F _jrun jrun
            """;

    private static final String ZSH = """
            #compdef jrun

            local -a options
            case $words[2] in
            %s    *)
                    (( CURRENT == 2 )) && _values subcommand %s
                    options=(
            %s            '(-)1:program:_command_names -e'
                        '*::argument:_normal'
                    )
                    _arguments -S -A '-*' $options
                    return
                    ;;
            esac
            shift words
            (( CURRENT-- ))
            _arguments -S $options
            """;

    private Completions() {}

    static String bash() {
        var values = new StringBuilder();
        for (Option option : Option.values()) {
            String what = bashValues(option.value);
            if (!what.isEmpty()) {
                values.append("            " + names(Stream.of(option)) + ") what=(" + what + ") ;;\n");
            }
        }
        var options = new StringBuilder();
        for (Subcommand subcommand : Subcommand.values()) {
            String spellings = Help.options(subcommand).stream()
                    .flatMap(option -> spellings(option).stream())
                    .collect(Collectors.joining(" "));
            options.append("            " + subcommand.word() + ") what=(-W '" + spellings + "') ;;\n");
        }
        return BASH.formatted(
                names(Stream.of(Option.values()).filter(option -> option.value == Value.PAIR)),
                names(Stream.of(Option.values()).filter(option -> option.value != Value.PAIR && takesWord(option))),
                typedSubcommands().map(Subcommand::word).collect(Collectors.joining(" ")),
                values,
                options);
    }

    private static String bashValues(Value value) {
        return switch (value) {
            case FILE -> "-f";
            case DIRECTORY -> "-d";
            case HOSTS -> "-A hostname";
            case GROUP -> "-g";
            case COMMAND -> "-c";
            case NAMES, VARIABLE -> "-e";
            default -> value.choices().isEmpty() ? "" : "-W '" + String.join(" ", value.choices()) + "'";
        };
    }

    static String zsh() {
        var cases = new StringBuilder();
        typedSubcommands()
                .forEach(subcommand -> cases.append("    " + subcommand.word() + ")\n        options=(\n"
                        + zshOptions(subcommand) + zshOperands(subcommand) + "        )\n        ;;\n"));
        List<String> subcommands = typedSubcommands()
                .map(subcommand -> subcommand.word() + "[" + subcommand.summary + "]")
                .toList();
        return ZSH.formatted(cases, ShellWords.join(subcommands), zshOptions(Subcommand.RUN));
    }

    private static String zshOperands(Subcommand subcommand) {
        return switch (subcommand) {
            case UP -> "            '*:host:_hosts'\n";
            case DOCTOR -> "            '*:program:_files'\n";
            default -> "";
        };
    }

    private static String zshOptions(Subcommand subcommand) {
        var lines = new StringBuilder();
        for (Option option : Help.options(subcommand)) {
            String help = option.help.replace("[", "\\[").replace("]", "\\]");
            for (String spelling : spellings(option)) {
                String spec = (option.isRepeatable() ? "*" : "") + spelling + "[" + help + "]" + zshValues(option);
                lines.append("            " + ShellWords.join(List.of(spec)) + "\n");
            }
        }
        return lines.toString();
    }

    private static String zshValues(Option option) {
        if (!takesWord(option)) {
            return "";
        }
        List<String> choices = option.value.choices();
        return ":" + option.value.label + ":"
                + switch (option.value) {
                    case FILE -> "_files";
                    case DIRECTORY -> "_files -/";
                    case HOSTS -> "_sequence _hosts";
                    case GROUP -> "_groups";
                    case COMMAND -> "_command_names -e";
                    case INTERFACE -> "_net_interfaces";
                    case NAMES, VARIABLE -> "_parameters";
                    case PAIR -> "_parameters:value: ";
                    default -> choices.isEmpty() ? " " : "(" + String.join(" ", choices) + ")";
                };
    }

    /** Each long spelling with one dash and with two. */
    private static List<String> spellings(Option option) {
        return option.spellings.stream()
                .map(Option::withoutDashes)
                .flatMap(name -> name.length() == 1 ? Stream.of("-" + name) : Stream.of("-" + name, "--" + name))
                .toList();
    }

    private static String names(Stream<Option> options) {
        return options.flatMap(option -> option.spellings.stream())
                .map(Option::withoutDashes)
                .collect(Collectors.joining("|"));
    }

    private static boolean takesWord(Option option) {
        return option.value != Value.FLAG && option.value != Value.OPTIONAL_TIME;
    }

    private static Stream<Subcommand> typedSubcommands() {
        return Stream.of(Subcommand.values()).filter(subcommand -> subcommand != Subcommand.RUN);
    }
}
