package jrun.model.placement;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;
import jrun.protocol.Binding;
import org.jspecify.annotations.Nullable;

/**
 * What the info of one spawned program says about how to spread its ranks. Keys that are mere hints are passed over.
 *
 * @param perHost the most ranks for one host, or 0
 * @param mapByNode hosts take turns in getting a rank
 * @param rankByNode hosts take turns in numbering their ranks
 */
record SpawnKeys(Dialect dialect, int perHost, boolean mapByNode, boolean rankByNode) {
    /** The launcher of the library that spawns. Each reads the same keys in its own way. */
    enum Dialect {
        HYDRA,
        /** Open MPI 4. */
        ORTE,
        /** Open MPI 5. */
        PRRTE
    }

    /** These would change where ranks run or what runs. */
    private static final List<String> UNSUPPORTED = List.of(
            "arch",
            "file",
            "ompi_preload_binary",
            "ompi_preload_files",
            "PMIX_CPU_LIST",
            "PMIX_CPUS_PER_PROC",
            "PMIX_NO_PROCS_ON_HEAD",
            "PMIX_NO_OVERSUBSCRIBE",
            "PMIX_EXEC_AGENT");

    /** Throws {@link UsageException} with the name of a key that jrun cannot obey. */
    static SpawnKeys read(Map<String, String> info, int count, Binding binding) {
        refuseUnsupported(info, count, binding);
        Dialect dialect = !info.containsKey("personality")
                ? Dialect.HYDRA
                : "ompi5".equals(info.get("personality")) ? Dialect.PRRTE : Dialect.ORTE;

        int perHost = isOn(info.get("pernode")) ? 1 : 0;
        if (info.containsKey("npernode")) {
            perHost = perHost(info, "npernode", List.of(info.get("npernode"), "node"));
        } else if (info.containsKey("ppr")) {
            List<String> pattern = parts(info, "ppr");
            perHost = perHost(info, "ppr", pattern.subList(pattern.getFirst().equals("ppr") ? 1 : 0, pattern.size()));
        }

        List<String> mapping = parts(info, "map_by");
        int modifiers = 1;
        if (mapping.getFirst().equals("ppr")) {
            modifiers = Math.min(3, mapping.size());
            perHost = perHost(info, "map_by", mapping.subList(1, modifiers));
        } else {
            require(List.of("", "slot", "core", "node").contains(mapping.getFirst()), info, "map_by");
        }
        require(
                List.of("oversubscribe", "display").containsAll(mapping.subList(modifiers, mapping.size())),
                info,
                "map_by");
        boolean mapByNode = mapping.getFirst().equals("node");

        String ranking = String.join(":", parts(info, "rank_by"));
        require(List.of("", "slot", "node").contains(ranking), info, "rank_by");
        boolean rankByNode = ranking.isEmpty() ? mapByNode && dialect != Dialect.ORTE : ranking.equals("node");
        return new SpawnKeys(dialect, perHost, mapByNode, rankByNode);
    }

    /** Whether the keys ask for more than filling one host after another. */
    boolean shapesTheMap() {
        return perHost > 0 || mapByNode || rankByNode;
    }

    private static void refuseUnsupported(Map<String, String> info, int count, Binding binding) {
        for (String key : UNSUPPORTED) {
            require(!isOn(info.get(key)), info, key);
        }
        require(List.of("", "round_robin", "ppr").contains(parts(info, "mapper").getFirst()), info, "mapper");
        require(!info.containsKey("soft") || allows(info.get("soft"), count), info, "soft");
        String unit = binding.unit().name().toLowerCase(Locale.ROOT);
        String wanted = parts(info, "bind_to").getFirst().replace("package", "socket");
        if (!wanted.isEmpty() && !wanted.equals(unit)) {
            throw new UsageException("the info key bind_to is " + Text.quote(wanted)
                    + ", but spawned ranks are bound as the job is, with --bind-to " + unit);
        }
    }

    /** Reads the count of {@code 2:node}, which Open MPI 4 shortens to {@code 2:n}. */
    private static int perHost(Map<String, String> info, String key, List<String> pattern) {
        boolean isPerNode = pattern.size() == 2 && List.of("n", "node").contains(pattern.get(1));
        long count = isPerNode ? Text.number(pattern.getFirst()) : -1;
        require(count >= 1 && count <= Limits.RANKS, info, key);
        return (int) count;
    }

    /** Whether the list of {@code FIRST:LAST:STEP} in {@code soft} has the full count, which jrun always starts. */
    private static boolean allows(String soft, int count) {
        for (String item : soft.split(",", -1)) {
            String[] range = item.strip().split(":", -1);
            long first = Text.number(range[0]);
            long last = range.length > 1 ? Text.number(range[1]) : first;
            long step = range.length > 2 ? Text.number(range[2].replace("-", "")) : 1;
            if (Math.min(first, last) >= 0
                    && count >= Math.min(first, last)
                    && count <= Math.max(first, last)
                    && step > 0
                    && (count - first) % step == 0) {
                return true;
            }
        }
        return false;
    }

    private static List<String> parts(Map<String, String> info, String key) {
        return List.of(info.getOrDefault(key, "")
                .strip()
                .toLowerCase(Locale.ROOT)
                .replace(',', ':')
                .split(":", -1));
    }

    private static boolean isOn(@Nullable String value) {
        return value != null && !value.isEmpty() && !value.equalsIgnoreCase("false");
    }

    private static void require(boolean supported, Map<String, String> info, String key) {
        if (!supported) {
            throw new UsageException("the info key " + key + " with the value " + Text.quote(info.getOrDefault(key, ""))
                    + " is not supported");
        }
    }
}
