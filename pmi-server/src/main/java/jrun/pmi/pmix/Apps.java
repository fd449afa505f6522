package jrun.pmi.pmix;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.protocol.PmiMessage;

/** Reads the {@code pmix_app_t} array of a spawn. */
final class Apps {
    private static final int SIZE = 56;

    /** PMIx's attributes by the info keys that programs set them with. The launcher obeys or refuses each. */
    private static final Map<String, String> MPI_KEYS = Map.ofEntries(
            Map.entry("pmix.wdir", "wdir"),
            Map.entry("pmix.host", "host"),
            Map.entry("pmix.hostfile", "hostfile"),
            Map.entry("pmix.addhost", "add-host"),
            Map.entry("pmix.addhostfile", "add-hostfile"),
            Map.entry("pmix.ppr", "ppr"),
            Map.entry("pmix.mapby", "map_by"),
            Map.entry("pmix.rankby", "rank_by"),
            Map.entry("pmix.bindto", "bind_to"),
            Map.entry("pmix.mapper", "mapper"),
            Map.entry("pmix.pers", "personality"),
            Map.entry("pmix.prefix", "ompi_prefix"),
            Map.entry("pmix.preloadbin", "ompi_preload_binary"),
            Map.entry("pmix.preloadfiles", "ompi_preload_files"),
            Map.entry("pmix.cpulist", "PMIX_CPU_LIST"),
            Map.entry("pmix.cpuperproc", "PMIX_CPUS_PER_PROC"),
            Map.entry("pmix.nolocal", "PMIX_NO_PROCS_ON_HEAD"),
            Map.entry("pmix.noover", "PMIX_NO_OVERSUBSCRIBE"),
            Map.entry("pmix.exec.agnt", "PMIX_EXEC_AGENT"));

    private Apps() {}

    static PmiMessage.Spawn read(Map<String, Value> jobInfos, long address, long count) {
        var executables = new ArrayList<PmiMessage.Executable>();
        for (int i = 0; i < count; i++) {
            executables.add(read(jobInfos, CMemory.at(address + (long) i * SIZE, SIZE)));
        }
        return new PmiMessage.Spawn(executables, Map.of());
    }

    private static PmiMessage.Executable read(Map<String, Value> jobInfos, ByteBuffer app) {
        var command = new ArrayList<String>();
        command.add(CMemory.stringAt(app.getLong(0)));
        List<String> argv = CMemory.stringsAt(app.getLong(8));
        command.addAll(argv.subList(Math.min(1, argv.size()), argv.size()));

        var variables = new LinkedHashMap<String, String>();
        for (String variable : CMemory.stringsAt(app.getLong(16))) {
            int equals = variable.indexOf('=');
            if (equals > 0) {
                variables.put(variable.substring(0, equals), variable.substring(equals + 1));
            }
        }

        var info = new LinkedHashMap<String, String>();
        // This tells the launcher whose rules to place by. Open MPI 5 sends its own, and version 4 none.
        info.put("personality", "ompi");
        String directory = CMemory.stringAt(app.getLong(24));
        if (!directory.isEmpty()) {
            info.put("wdir", directory);
        }
        var directions = new LinkedHashMap<>(jobInfos);
        directions.putAll(Value.readInfos(app.getLong(40), app.getLong(48)));
        directions.forEach((key, value) -> {
            if (MPI_KEYS.containsKey(key)) {
                info.put(MPI_KEYS.get(key), text(value));
            }
        });
        return new PmiMessage.Executable(command, app.getInt(32), info, variables);
    }

    /** A value narrower than its field leaves the other bytes undefined. */
    private static String text(Value value) {
        return switch (value.type()) {
            case Value.BOOL -> Boolean.toString((byte) value.number() != 0);
            case Value.UINT16 -> Integer.toString((char) value.number());
            case Value.UINT32 -> Integer.toUnsignedString((int) value.number());
            default -> value.text();
        };
    }
}
