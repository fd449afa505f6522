package jrun.launcher.config;

import static jrun.launcher.config.Meaning.NOTHING;
import static jrun.launcher.config.Meaning.isOff;
import static jrun.launcher.config.Meaning.noEffectUnless;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import jrun.launcher.config.Meaning.NoEffect;

/** The MCA parameters of Open MPI's launchers: ORTE in version 4, and PRRTE in version 5. */
final class McaParameters {
    static final String OPEN_MPI = "OMPI_MCA_";
    static final String PRRTE = "PRTE_MCA_";

    /** The frameworks that only the launcher loads. Under {@link #PRRTE}, all are the launcher's. */
    private static final List<String> FRAMEWORKS = List.of(
            "orte", "plm", "ras", "rmaps", "routed", "oob", "odls", "iof", "rml", "errmgr", "filem", "grpcomm", "regx",
            "rtc", "state", "snapc", "sstore");

    private static final List<String> NOT_STEERING = List.of(
            // mpirun, or jrun itself, sets these for ranks.
            "orte_app_num",
            "orte_bound_at_launch",
            "orte_daemon_uri",
            "orte_ess_",
            "orte_hnp_uri",
            "orte_local_daemon_uri",
            "orte_parent_uri",
            "orte_node_regex",
            "orte_num_",
            "orte_precondition_transports",
            "orte_base_applied_binding",
            "orte_jobfam_session_dir",
            "orte_top_session_dir",
            "schizo_proxy",
            // The library reads these.
            "orte_tmpdir_base",
            "orte_create_session_dirs",
            "orte_no_session_dirs",
            "orte_base_help_aggregate",
            "orte_execute_quiet",
            "orte_report_silent_errors");

    private McaParameters() {}

    /** {@code variable} starts with {@link #OPEN_MPI} or {@link #PRRTE}. */
    static Meaning meaning(String variable, String value) {
        String name = inOrtesWords(variable.substring(OPEN_MPI.length()));
        return switch (name) {
            case "orte_default_hostfile" -> value.equals("none") ? NOTHING : Meaning.of(Option.HOSTFILE, value);
            case "orte_default_dash_host" -> Meaning.of(Option.HOSTS, value);
            case "rmaps_base_n_pernode", "rmaps_ppr_n_pernode" -> ifOn(value, Option.PPN, value);
            case "rmaps_base_pernode", "rmaps_ppr_pernode" -> ifOn(value, Option.PPN, "1");
            case "rmaps_base_pattern", "rmaps_ppr_pattern" -> mapping("ppr:" + value);
            case "rmaps_base_mapping_policy", "rmaps_base_schedule_policy", "rmaps_default_mapping_policy" ->
                mapping(value);
            case "rmaps_base_bynode" -> ifOn(value, Option.MAP_BY, "node");
            case "rmaps_base_byslot", "rmaps_base_bycore" -> ifOn(value, Option.MAP_BY, "slot");
            case "rmaps_base_oversubscribe" -> ifOn(value, Option.OVERSUBSCRIBE, "true");
            case "rmaps_base_no_oversubscribe" -> ifOn(value, Option.OVERSUBSCRIBE, "false");
            case "hwloc_base_binding_policy", "hwloc_default_binding_policy" -> binding(variable, value);
            case "hwloc_base_bind_to_core" -> ifOn(value, Option.BIND_TO, "core");
            case "hwloc_base_bind_to_socket" -> ifOn(value, Option.BIND_TO, "socket");
            case "orte_tag_output" -> ifOn(value, Option.TAG_OUTPUT, "true");
            case "orte_startup_timeout" -> ifOn(value, Option.CONNECT_TIMEOUT, value);
            case "oob_tcp_if_include", "orte_if_include" -> Meaning.of(Option.IFACE, value);
            case "oob_tcp_dynamic_ipv4_ports" -> Meaning.of(Option.PORT, value);

            // Ranks on other hosts than mpirun's get the first three from it.
            case "orte_launch" -> NOTHING;
            case "routed" -> noEffectUnless(value.equals("radix") || value.equals("direct"), "use --fanout");
            case "plm" -> noEffectUnless(List.of("rsh", "ssh", "slurm").contains(value), "use --launcher");
            case "ras" -> noEffectUnless(Meaning.isScheduler(value), "use -hostfile");
            case "plm_rsh_agent", "orte_rsh_agent" -> noEffectUnless(Meaning.isSsh(value), "use --ssh-command");
            case "plm_rsh_args" -> new NoEffect("use --ssh-option");
            case "plm_slurm_args" -> noEffectUnless(value.equals("--external-launcher"), "");
            case "plm_rsh_no_tree_spawn" -> NOTHING;
            case "routed_radix" -> new NoEffect("use --fanout");
            case "orte_keep_fqdn_hostnames" -> noEffectUnless(!isOff(value), "");
            case "orte_abort_on_non_zero_status" -> noEffectUnless(!isOff(value), "use --keep-going");
            case "orte_enable_recovery" -> noEffectUnless(isOff(value), "use --keep-going");
            case "orte_set_default_slots" -> noEffectUnless(value.equals("1"), "use -ppn, or slots= in the hostfile");
            case "odls_base_sigkill_timeout" -> new NoEffect("use --grace");
            case "orte_xterm" -> new NoEffect("use -xterm");
            case "oob_tcp_if_exclude", "orte_if_exclude" -> new NoEffect("use --iface");
            case "oob_tcp_static_ipv4_ports", "oob_tcp_static_ipv6_ports", "oob_tcp_dynamic_ipv6_ports" ->
                new NoEffect("use --port");
            case "orte_rankfile", "rmaps_rank_file_path" -> new NoEffect("list one host a rank in a -hostfile");
            case "rmaps_base_ranking_policy", "rmaps_default_ranking_policy" -> new NoEffect("use --map-by");
            case "rmaps_base_cpus_per_proc", "rmaps_base_cpus_per_rank" ->
                noEffectUnless(isOff(value), "use --cpus-per-rank");
            case "hwloc_base_cpu_list", "hwloc_base_cpu_set", "hwloc_base_slot_list", "hwloc_default_cpu_list" ->
                onlyForOpenMpi4(variable);
            case "rmaps_base_display_map", "ras_base_display_alloc", "orte_display_alloc", "orte_do_not_launch" ->
                noEffectUnless(isOff(value), "use -show");
            case "mca_base_env_list", "mca_base_envar_file_prefix" -> new NoEffect("use -x");
            case "ess_base_forward_signals", "ess_hnp_forward_signals" -> new NoEffect("");
            default -> noEffectUnless(!isLaunchers(variable, name) || isOff(value), "");
        };
    }

    private static boolean isLaunchers(String variable, String name) {
        return (variable.startsWith(PRRTE) || FRAMEWORKS.contains(name.substring(0, (name + "_").indexOf('_'))))
                && !OtherLaunchers.startsWithAny(name, NOT_STEERING);
    }

    /** PRRTE kept most of ORTE's parameters, under two new prefixes. */
    private static String inOrtesWords(String name) {
        if (name.startsWith("prte_")) {
            return "orte_" + name.substring("prte_".length());
        }
        return name.startsWith("plm_ssh_") ? "plm_rsh_" + name.substring("plm_ssh_".length()) : name;
    }

    private static Meaning binding(String variable, String policy) {
        boolean isSimple = Option.BIND_TO.value.accepts(OtherLaunchers.translate(Option.BIND_TO, policy));
        return isSimple ? Meaning.of(Option.BIND_TO, policy) : onlyForOpenMpi4(variable);
    }

    /** A rank of Open MPI 4 that its launcher has not bound binds itself in MPI_Init, by the same parameters. */
    private static Meaning onlyForOpenMpi4(String variable) {
        return noEffectUnless(variable.startsWith(OPEN_MPI), OtherLaunchers.USE_BINDING);
    }

    private static Meaning ifOn(String value, Option option, String text) {
        return isOff(value) ? NOTHING : Meaning.of(option, text);
    }

    /** Reads {@code node}, {@code ppr:2:node} or {@code :oversubscribe}. Half a policy would be a different one. */
    private static Meaning mapping(String policy) {
        List<String> parts =
                List.of(policy.toLowerCase(Locale.ROOT).replace(',', ':').split(":", -1));
        var values = new LinkedHashMap<Option, String>();
        int modifiers = 1;
        if (parts.size() >= 3 && parts.get(0).equals("ppr") && parts.get(2).equals("node")) {
            values.put(Option.PPN, parts.get(1));
            modifiers = 3;
        } else if (List.of("slot", "core", "node").contains(parts.getFirst())) {
            values.put(Option.MAP_BY, parts.getFirst());
        } else if (!parts.getFirst().isEmpty()) {
            return new NoEffect("use --map-by, -ppn or --bind-to");
        }
        for (String modifier : parts.subList(modifiers, parts.size())) {
            if (!modifier.equals("oversubscribe") && !modifier.equals("nooversubscribe")) {
                return new NoEffect("use --map-by, -ppn or --cpus-per-rank");
            }
            values.put(Option.OVERSUBSCRIBE, Boolean.toString(modifier.equals("oversubscribe")));
        }
        return new Meaning.Options(values);
    }
}
