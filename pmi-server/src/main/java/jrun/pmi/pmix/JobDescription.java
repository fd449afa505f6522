package jrun.pmi.pmix;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import jrun.protocol.JobSpec;
import jrun.protocol.Layout;
import jrun.protocol.PmiMessage.Member;
import jrun.protocol.SpawnParent;

/** What libpmix is told about a world, which PMIx calls a job, under the standard's keys. */
public final class JobDescription {
    private final CMemory memory;
    private final List<Map.Entry<String, Value>> infos = new ArrayList<>();

    private JobDescription(CMemory memory, String name, Layout layout, List<String> nodeNames) {
        this.memory = memory;
        var ranksByNode = new ArrayList<StringJoiner>();
        nodeNames.forEach(node -> ranksByNode.add(new StringJoiner(",")));
        int[] nodeOfRank = layout.nodeOfEachRank();
        for (int rank = 0; rank < nodeOfRank.length; rank++) {
            ranksByNode.get(nodeOfRank[rank]).add(Integer.toString(rank));
        }
        var rankMap = new StringJoiner(";");
        ranksByNode.forEach(ranks -> rankMap.add(ranks.toString()));
        add("pmix.jobid", Value.of(memory, name));
        add("pmix.job.size", count(layout.size()));
        add("pmix.job.napps", count(layout.programSizes().size()));
        add("pmix.nmap", Value.of(memory, String.join(",", nodeNames)));
        add("pmix.pmap", Value.of(memory, rankMap.toString()));
    }

    /** The layout's host names, made distinct and free of the characters that libpmix parses. */
    public static String nodeName(Layout layout, int node) {
        return nodeNames(layout, "").get(node);
    }

    /**
     * Whether this node has more ranks than processors. Open MPI's ranks then yield as they wait, in place of spinning.
     */
    public static boolean isOversubscribed(JobSpec spec) {
        return spec.ranks().size() > Runtime.getRuntime().availableProcessors();
    }

    static List<Map.Entry<String, Value>> ofOwnJob(CMemory memory, JobSpec spec, String directory) {
        var job = new JobDescription(memory, spec.name(), spec.layout(), nodeNames(spec.layout(), ""));
        job.add(
                "pmix.univ.size",
                count(Math.max(spec.universeSize(), spec.layout().size())));
        job.add(
                "pmix.max.size",
                count(Math.max(spec.universeSize(), spec.layout().size())));
        job.add("pmix.tmpdir", Value.of(memory, directory));
        job.add("pmix.nsdir", Value.of(memory, directory));
        job.add("pmix.tdir.rmclean", Value.TRUE);
        if (isOversubscribed(spec)) {
            job.add("pmix.ndosub", Value.TRUE);
        }
        SpawnParent parent = spec.parent();
        if (parent != null) {
            long parentProc = Procs.allocate(memory, List.of(new Member(parent.job(), parent.rank())));
            job.add("pmix.spawned", Value.TRUE);
            job.add("pmix.parent", Value.of(Value.PROC, parentProc));
        }
        job.addPrograms(spec.layout().programSizes());
        job.addRanks(spec);
        return job.infos;
    }

    /** Another world has its own servers even on this node, so its nodes get names that are not this server's. */
    static List<Map.Entry<String, Value>> ofOtherJob(CMemory memory, String name, Layout layout) {
        return new JobDescription(memory, name, layout, nodeNames(layout, "peer-")).infos;
    }

    private void addPrograms(List<Integer> sizes) {
        int first = 0;
        for (int program = 0; program < sizes.size(); program++) {
            List<Map.Entry<String, Value>> facts = List.of(
                    entry("pmix.appnum", count(program)),
                    entry("pmix.app.size", count(sizes.get(program))),
                    entry("pmix.aldr", Value.of(Value.RANK, first)));
            add("pmix.app.arr", Value.ofInfos(memory, facts));
            first += sizes.get(program);
        }
    }

    /** Once any rank is described, libpmix derives nothing from the maps, so every rank needs at least its node. */
    private void addRanks(JobSpec spec) {
        int[] nodeOfRank = spec.layout().nodeOfEachRank();
        int localRank = 0;
        for (int rank = 0; rank < nodeOfRank.length; rank++) {
            var facts = new ArrayList<Map.Entry<String, Value>>();
            facts.add(entry("pmix.rank", Value.of(Value.RANK, rank)));
            facts.add(entry("pmix.nodeid", count(nodeOfRank[rank])));
            if (nodeOfRank[rank] == spec.node()) {
                facts.add(entry("pmix.appnum", count(spec.ranks().get(localRank).program())));
                facts.add(entry("pmix.lrank", Value.of(Value.UINT16, localRank)));
                facts.add(entry("pmix.nrank", Value.of(Value.UINT16, localRank)));
                localRank++;
            }
            add("pmix.pdata", Value.ofInfos(memory, facts));
        }
    }

    private void add(String key, Value value) {
        infos.add(entry(key, value));
    }

    private static List<String> nodeNames(Layout layout, String prefix) {
        var names = new ArrayList<String>();
        var seen = new HashSet<String>();
        for (String host : layout.nodes()) {
            String name = plain(host);
            names.add(prefix + (seen.add(name) ? name : name + "-" + names.size()));
        }
        return names;
    }

    private static String plain(String host) {
        var name = new StringBuilder();
        for (int i = 0; i < host.length(); i++) {
            char c = host.charAt(i);
            name.append(Character.isLetterOrDigit(c) || c == '.' || c == '_' ? c : '-');
        }
        return name.toString();
    }

    private static Value count(int number) {
        return Value.of(Value.UINT32, number);
    }
}
