package jrun.model.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import jrun.model.hosts.Host;
import jrun.model.hosts.Slot;
import jrun.model.placement.SpawnKeys.Dialect;
import jrun.model.request.JobRequest;
import jrun.model.text.UsageException;

/**
 * Spreads spawned ranks as Open MPI's launchers do: over the free slots of the job's hosts, to which a spawn may add.
 * Where they would run out of slots, the least used hosts take more.
 */
final class SpawnMap {
    private final Map<Host, List<Slot>> hosts;

    /** The ranks that the job began with on each host. */
    private final Map<Host, Integer> launched = new HashMap<>();

    /** The same with every rank spawned since, ended or not. */
    private final Map<Host, Integer> used = new HashMap<>();

    /** One host's part in one spawned program. */
    private final class Share {
        final Host host;
        final int order;
        final List<Slot> offered;
        final int slots;
        int given;

        Share(List<Slot> offered, int order) {
            this.host = offered.getFirst().host();
            this.order = order;
            this.offered = offered;
            this.slots =
                    Math.max(offered.size(), hosts.getOrDefault(host, offered).size());
        }

        int timesOfferUsedUp() {
            return given / offered.size();
        }

        int timesFilled() {
            return used.getOrDefault(host, 0) / slots;
        }

        /** An earlier spawn may well have ended, while the job's first ranks have not. */
        boolean wouldShareWithFirstRanks() {
            return used.getOrDefault(host, 0) % slots < launched.getOrDefault(host, 0);
        }
    }

    SpawnMap(JobRequest request) {
        hosts = byHost(request.slots());
        for (JobRequest.Rank rank : request.ranks()) {
            launched.merge(rank.slot().host(), 1, Integer::sum);
        }
        used.putAll(launched);
    }

    /**
     * Gives each rank's slot.
     *
     * @param named the slots of the keys host and hostfile, or none
     * @param added the slots of add-host and add-hostfile, or none
     */
    List<Slot> place(int count, SpawnKeys keys, List<Slot> named, List<Slot> added) {
        byHost(added).forEach(hosts::putIfAbsent);
        // Open MPI 5 only adds the hosts, where version 4 also keeps the spawn to them.
        List<Slot> chosen = named.isEmpty() && keys.dialect() != Dialect.PRRTE ? added : named;
        var shares = new ArrayList<Share>();
        for (List<Slot> offered : candidates(chosen, keys.dialect()).values()) {
            shares.add(new Share(offered, shares.size()));
        }
        if (keys.perHost() > 0 && count > (long) keys.perHost() * shares.size()) {
            throw new UsageException("its info (npernode, pernode or ppr) allows " + keys.perHost() + " a host, so "
                    + count + " ranks do not fit " + shares.size() + " hosts");
        }
        divide(count, keys, shares);
        return number(shares, keys.rankByNode());
    }

    private Map<Host, List<Slot>> candidates(List<Slot> chosen, Dialect dialect) {
        Map<Host, List<Slot>> wanted = byHost(chosen);
        if (wanted.isEmpty() || dialect == Dialect.HYDRA) {
            return wanted.isEmpty() ? hosts : wanted;
        }
        // A name without a count brings all the slots that the job has on that host.
        wanted.replaceAll((host, asked) ->
                asked.size() == 1 && asked.getFirst().variables().isEmpty() ? hosts.getOrDefault(host, asked) : asked);
        var ordered = new LinkedHashMap<Host, List<Slot>>();
        if (dialect == Dialect.ORTE) {
            // To Open MPI 4 a list is a filter, so the job's order stays.
            ordered.putAll(hosts);
            ordered.keySet().retainAll(wanted.keySet());
        }
        ordered.putAll(wanted);
        return ordered;
    }

    private void divide(int count, SpawnKeys keys, List<Share> shares) {
        var queue = new PriorityQueue<>(Comparator.comparingInt(Share::timesOfferUsedUp)
                .thenComparingInt(Share::timesFilled)
                .thenComparing(Share::wouldShareWithFirstRanks)
                .thenComparingInt(share -> keys.mapByNode() ? share.given : 0)
                .thenComparingInt(share -> share.order));
        queue.addAll(shares);
        for (int rank = 0; rank < count; rank++) {
            Share next = queue.remove();
            next.given++;
            used.merge(next.host, 1, Integer::sum);
            if (next.given != keys.perHost()) {
                queue.add(next);
            }
        }
    }

    private static List<Slot> number(List<Share> shares, boolean byNode) {
        record Turn(int number, Slot slot) {}
        var turns = new ArrayList<Turn>();
        for (Share share : shares) {
            for (int i = 0; i < share.given; i++) {
                turns.add(new Turn(byNode ? i : 0, share.offered.get(i % share.offered.size())));
            }
        }
        // The sort is stable, so hosts keep their order within a turn.
        turns.sort(Comparator.comparingInt(Turn::number));
        return turns.stream().map(Turn::slot).toList();
    }

    private static Map<Host, List<Slot>> byHost(List<Slot> slots) {
        var byHost = new LinkedHashMap<Host, List<Slot>>();
        for (Slot slot : slots) {
            byHost.computeIfAbsent(slot.host(), _ -> new ArrayList<>()).add(slot);
        }
        return byHost;
    }
}
