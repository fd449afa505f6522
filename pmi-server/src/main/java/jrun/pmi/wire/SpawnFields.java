package jrun.pmi.wire;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.pmi.node.NodeServer;
import jrun.pmi.node.PmiProtocolException;
import jrun.protocol.PmiMessage;

/** Reads a spawn, which PMI-1 and PMI-2 spell differently. */
final class SpawnFields {
    private SpawnFields() {}

    /** PMI-1 sends one block of fields for each executable. */
    static PmiMessage.Spawn ofPmi1(List<Fields> blocks) {
        var executables = new ArrayList<PmiMessage.Executable>();
        for (Fields block : blocks) {
            executables.add(executable(
                    command(block, "execname", "argcnt", "arg", 1),
                    block.count("nprocs"),
                    pairs(block, "info_num", "info_key_", "info_val_")));
        }
        return spawn(executables, pairs(blocks.getFirst(), "preput_num", "preput_key_", "preput_val_"));
    }

    static PmiMessage.Spawn ofPmi2(Fields message) {
        var executables = new ArrayList<PmiMessage.Executable>();
        for (Fields group : message.groups("subcmd")) {
            executables.add(executable(
                    command(group, "subcmd", "argc", "argv", 0),
                    group.count("maxprocs"),
                    pairs(group, "infokeycount", "infokey", "infoval")));
        }
        return spawn(executables, pairs(message, "preputcount", "ppkey", "ppval"));
    }

    private static PmiMessage.Spawn spawn(List<PmiMessage.Executable> executables, Map<String, String> preput) {
        if (executables.isEmpty()) {
            throw new PmiProtocolException("asked to spawn no program");
        }
        preput.forEach(NodeServer::checkSize);
        return new PmiMessage.Spawn(executables, preput);
    }

    private static PmiMessage.Executable executable(List<String> command, int count, Map<String, String> rawInfo) {
        var info = new LinkedHashMap<String, String>();
        rawInfo.forEach((key, value) -> info.put(key, Fields.text(value)));
        return new PmiMessage.Executable(command, count, info, Map.of());
    }

    private static List<String> command(Fields fields, String program, String count, String argument, int first) {
        var command = new ArrayList<String>();
        command.add(Fields.text(fields.get(program)));
        for (int i = 0; i < fields.count(count); i++) {
            command.add(Fields.text(fields.get(argument + (first + i))));
        }
        return command;
    }

    private static Map<String, String> pairs(Fields fields, String count, String key, String value) {
        var pairs = new LinkedHashMap<String, String>();
        for (int i = 0; i < fields.count(count); i++) {
            pairs.put(fields.get(key + i), fields.get(value + i));
        }
        return pairs;
    }
}
