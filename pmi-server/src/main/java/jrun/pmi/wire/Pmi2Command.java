package jrun.pmi.wire;

import java.util.StringJoiner;
import jrun.pmi.node.NodeServer;
import jrun.pmi.node.PmiProtocolException;
import jrun.protocol.JobSpec;
import jrun.protocol.PmiMessage;
import jrun.protocol.SpawnParent;
import org.jspecify.annotations.Nullable;

/** One PMI-2 command and its answer. Threads of a rank may have several waiting, told apart by {@code thrid}. */
final class Pmi2Command {
    private final Session session;
    private final NodeServer server;
    private final JobSpec spec;
    private final int rank;
    private final Fields fields;

    Pmi2Command(Session session, NodeServer server, int rank, String message) {
        this.session = session;
        this.server = server;
        this.rank = rank;
        spec = server.spec();
        fields = Fields.ofMessage(message);
    }

    void run() {
        String command = fields.get("cmd");
        switch (command) {
            case "fullinit" -> fullInit();
            case "job-getid" -> succeed(field("jobid", spec.id()));
            case "info-getjobattr" -> found(jobAttribute(fields.get("key")));
            case "info-putnodeattr" -> {
                server.putAttribute(fields.get("key"), fields.get("value"));
                succeed("");
            }
            case "info-getnodeattr" -> nodeAttribute(fields.get("key"));
            case "kvs-put" -> {
                server.put(fields.get("key"), fields.get("value"));
                succeed("");
            }
            case "kvs-fence" -> server.enterBarrier(rank, () -> succeed(""));
            case "kvs-get" -> {
                String job = fields.get("jobid", "");
                found(job.isEmpty() || job.equals(spec.id()) ? server.get(fields.get("key")) : null);
            }
            case "name-publish" -> {
                NodeServer.checkSize(fields.get("name"), fields.get("port"));
                ask(new PmiMessage.Publish(fields.get("name"), fields.get("port"), false));
            }
            case "name-lookup" -> ask(new PmiMessage.Lookup(fields.get("name"), false));
            case "name-unpublish" -> ask(new PmiMessage.Unpublish(fields.get("name")));
            case "spawn" -> ask(SpawnFields.ofPmi2(fields));
            case "job-connect" -> succeed(field("kvscopy", "FALSE"));
            case "job-disconnect" -> succeed("");
            case "abort" -> {
                int code = Fields.integer("the exit code of an abort", fields.get("exitcode", "1"));
                server.hub().aborted(rank, code, fields.get("msg", fields.get("message", "")));
            }
            case "finalize" -> {
                server.finalized(rank);
                succeed("");
            }
            default ->
                throw new PmiProtocolException("sent the unknown PMI-2 command " + PmiProtocolException.quote(command));
        }
    }

    private void fullInit() {
        SpawnParent parent = spec.parent();
        succeed("pmi-version=2;pmi-subversion=0;rank=" + rank + ";size="
                + spec.layout().size() + ";appnum="
                + server.programOf(rank) + ";debugged=FALSE;pmiverbose=FALSE;"
                + (parent == null ? "" : field("spawner-jobid", JobSpec.idOf(parent.job()))));
    }

    private @Nullable String jobAttribute(String key) {
        return switch (key) {
            case "universeSize" -> Integer.toString(spec.universeSize());
            case "hasNameServ" -> "TRUE";
            default -> server.get(key);
        };
    }

    private void nodeAttribute(String key) {
        String value =
                switch (key) {
                    case "localRanksCount" -> Integer.toString(spec.ranks().size());
                    case "localRanks" -> localRanks();
                    default -> server.attribute(key);
                };
        if (value == null && fields.get("wait", "").equalsIgnoreCase("TRUE")) {
            server.awaitAttribute(key, session.later(this::found));
        } else {
            found(value);
        }
    }

    private String localRanks() {
        var list = new StringJoiner(",");
        spec.ranks().forEach(local -> list.add(Integer.toString(local.rank())));
        return list.toString();
    }

    private void ask(PmiMessage.Service service) {
        server.hub().request(rank, service, session.later(result -> {
            String value = result.value();
            if (value == null) {
                boolean taken = service instanceof PmiMessage.Publish;
                respond(field("errmsg", taken ? "name already published" : "name not found") + "rc=1;");
            } else if (service instanceof PmiMessage.Lookup) {
                // Slurm's client reads "value", and MPICH's reads "port".
                succeed("found=TRUE;" + field("value", value) + field("port", value));
            } else {
                succeed(service instanceof PmiMessage.Spawn ? field("jobid", JobSpec.idOf(value)) : "");
            }
        }));
    }

    private void found(@Nullable String value) {
        succeed(value == null ? "found=FALSE;" : "found=TRUE;" + field("value", value));
    }

    private void succeed(String answer) {
        respond(answer + "rc=0;");
    }

    private void respond(String answer) {
        String thread = fields.find("thrid");
        session.replyMessage(
                "cmd=" + fields.get("cmd") + "-response;" + (thread == null ? "" : field("thrid", thread)) + answer);
    }

    private static String field(String name, String value) {
        return name + "=" + value.replace(";", ";;") + ";";
    }
}
