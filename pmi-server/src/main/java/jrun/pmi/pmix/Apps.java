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
    private static final Map<String, String> MPI_KEYS =
            Map.of("pmix.wdir", "wdir", "pmix.host", "hosts", "pmix.hostfile", "hostfile");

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
        String directory = CMemory.stringAt(app.getLong(24));
        if (!directory.isEmpty()) {
            info.put("wdir", directory);
        }
        var directions = new LinkedHashMap<>(jobInfos);
        directions.putAll(Value.readInfos(app.getLong(40), app.getLong(48)));
        directions.forEach((key, value) -> {
            if (MPI_KEYS.containsKey(key)) {
                info.put(MPI_KEYS.get(key), value.text());
            }
        });
        return new PmiMessage.Executable(command, app.getInt(32), info, variables);
    }
}
