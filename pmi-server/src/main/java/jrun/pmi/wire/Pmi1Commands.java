package jrun.pmi.wire;

import java.util.ArrayList;
import java.util.List;
import jrun.pmi.node.Limits;
import jrun.pmi.node.NodeServer;
import jrun.pmi.node.PmiProtocolException;
import jrun.protocol.PmiChoice.Protocol;
import jrun.protocol.PmiMessage;
import org.jspecify.annotations.Nullable;

/** Answers one rank's PMI-1 lines. */
final class Pmi1Commands {
    private final Session session;
    private final NodeServer server;
    private final int rank;
    private final List<Fields> spawnBlocks = new ArrayList<>();
    private boolean inSpawnBlock;
    private int spawnBytes;

    Pmi1Commands(Session session, NodeServer server, int rank) {
        this.session = session;
        this.server = server;
        this.rank = rank;
    }

    void handle(String line) {
        if (inSpawnBlock || line.equals("mcmd=spawn")) {
            continueSpawn(line);
        } else if (line.startsWith("cmd=")) {
            int space = line.indexOf(' ');
            run(line.substring("cmd=".length(), space < 0 ? line.length() : space), line);
        } else {
            throw new PmiProtocolException("sent " + PmiProtocolException.quote(line) + ", which is not a PMI command");
        }
    }

    private void run(String command, String line) {
        switch (command) {
            case "initack" -> {
                session.replyLine("cmd=initack");
                session.replyLine("cmd=set size=" + server.spec().layout().size());
                session.replyLine("cmd=set rank=" + rank);
                session.replyLine("cmd=set debug=0");
            }
            case "init" -> init(fields(line, "pmi_version", "pmi_subversion"));
            // Clients with 1024-byte lines derive their own limits from these, so larger ones would break them.
            case "get_maxes" -> session.replyLine("cmd=maxes rc=0 kvsname_max=256 keylen_max=64 vallen_max=1024");
            case "get_appnum" -> session.replyLine("cmd=appnum rc=0 appnum=" + server.programOf(rank));
            case "get_my_kvsname" ->
                session.replyLine("cmd=my_kvsname rc=0 kvsname=" + server.spec().id());
            case "get_universe_size" ->
                session.replyLine("cmd=universe_size rc=0 size=" + server.spec().universeSize());
            case "put" -> {
                Fields put = fields(line, "kvsname", "key", "value");
                server.put(put.get("key").strip(), put.get("value"));
                session.replyLine("cmd=put_result rc=0");
            }
            case "get" -> get(fields(line, "kvsname", "key"));
            case "barrier_in" -> server.enterBarrier(rank, () -> session.replyLine("cmd=barrier_out rc=0"));
            case "finalize" -> {
                server.finalized(rank);
                session.replyLine("cmd=finalize_ack rc=0");
            }
            case "abort" -> {
                Fields abort = fields(line, "exitcode", "message", "error_msg");
                int code = Fields.integer("the exit code of an abort", abort.get("exitcode", "1"));
                server.hub().aborted(rank, code, abort.get("message", abort.get("error_msg", "")));
            }
            case "publish_name" -> {
                Fields name = fields(line, "service", "port");
                NodeServer.checkSize(name.get("service"), name.get("port"));
                ask(new PmiMessage.Publish(name.get("service"), name.get("port"), false), "publish_result", null);
            }
            case "lookup_name" -> ask(new PmiMessage.Lookup(service(line), false), "lookup_result", "port");
            case "unpublish_name" -> ask(new PmiMessage.Unpublish(service(line)), "unpublish_result", null);
            default ->
                throw new PmiProtocolException("sent the unknown PMI command " + PmiProtocolException.quote(command));
        }
    }

    private void init(Fields init) {
        boolean pmi2 = init.count("pmi_version") == 2;
        Protocol chosen = server.spec().settings().pmi().protocol();
        if (chosen != Protocol.AUTO && chosen != (pmi2 ? Protocol.PMI2 : Protocol.PMI1)) {
            throw PmiProtocolException.ruledOut(pmi2 ? "PMI-2" : "PMI-1", chosen);
        }
        server.contacted(rank);
        if (pmi2) {
            session.replyLine(PortOpening.PMI2_GREETING);
            session.switchToPmi2();
        } else {
            session.replyLine("cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0");
        }
    }

    private void get(Fields get) {
        String name = server.spec().id();
        boolean ours = get.get("kvsname", name).strip().equals(name);
        String value = ours ? server.get(get.get("key").strip()) : null;
        session.replyLine(
                value == null ? "cmd=get_result rc=-1 msg=key_not_found" : "cmd=get_result rc=0 value=" + value);
    }

    private void continueSpawn(String line) {
        spawnBytes += line.length() + 1;
        if (spawnBytes > Limits.SPAWN_BYTES) {
            throw new PmiProtocolException(
                    "sent a spawn request longer than the limit of " + Limits.SPAWN_BYTES + " bytes");
        }
        if (!inSpawnBlock) {
            inSpawnBlock = true;
            spawnBlocks.add(new Fields());
        } else if (!line.equals("endcmd")) {
            spawnBlocks.getLast().add(line);
        } else {
            inSpawnBlock = false;
            if (spawnBlocks.size() >= spawnBlocks.getLast().count("totspawns")) {
                ask(SpawnFields.ofPmi1(spawnBlocks), "spawn_result", null);
                spawnBlocks.clear();
                spawnBytes = 0;
            }
        }
    }

    private void ask(PmiMessage.Service service, String reply, @Nullable String valueField) {
        server.hub().request(rank, service, session.later(result -> {
            if (result.value() == null) {
                session.replyLine("cmd=" + reply + " rc=1 msg="
                        + (service instanceof PmiMessage.Publish ? "name_already_published" : "name_not_found"));
            } else {
                session.replyLine(
                        "cmd=" + reply + " rc=0" + (valueField == null ? "" : " " + valueField + "=" + result.value()));
            }
        }));
    }

    private static String service(String line) {
        return fields(line, "service").get("service");
    }

    private static Fields fields(String line, String... names) {
        return Fields.ofLine(line, List.of(names));
    }
}
