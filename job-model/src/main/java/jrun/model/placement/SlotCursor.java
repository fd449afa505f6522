package jrun.model.placement;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import jrun.model.hosts.Host;
import jrun.model.hosts.HostList;
import jrun.model.hosts.Slot;
import jrun.model.text.Limits;
import jrun.model.text.UsageException;

/** Hands out a host list's slots to ranks, starting over when they run out. */
public final class SlotCursor {
    private final HostList hosts;
    private final List<Slot> slots;
    private final Map<Host, Integer> ranksByHost;
    private List<Slot> round;
    private int next;
    private int placed;

    /**
     * Orders the slots.
     *
     * @param perHost the slots that each host gets in place of its own, or 0
     * @param byNode take one slot of each host in turn
     * @param ranksByHost counts the whole job's ranks, which may come from several placements
     */
    public SlotCursor(HostList hosts, int perHost, boolean byNode, Map<Host, Integer> ranksByHost) {
        this.hosts = hosts;
        this.ranksByHost = ranksByHost;
        HostList sized = perHost == 0 ? hosts : resize(hosts, perHost);
        this.slots = byNode ? interleave(sized) : sized.slots();
        this.round = slots;
    }

    public String source() {
        return hosts.source();
    }

    public List<Slot> slots() {
        return slots;
    }

    /** The slots that no rank has taken; negative once some are shared. */
    public int free() {
        return slots.size() - placed;
    }

    public Slot next() {
        while (true) {
            if (next == round.size()) {
                round = new ArrayList<>(round);
                round.removeIf(this::isFull);
                next = 0;
            }
            if (round.isEmpty()) {
                throw new UsageException("max_slots in " + source() + " leaves room for only " + placed
                        + " ranks; run fewer, or raise max_slots");
            }
            Slot slot = round.get(next++);
            if (!isFull(slot)) {
                ranksByHost.merge(slot.host(), 1, Integer::sum);
                placed++;
                return slot;
            }
        }
    }

    private boolean isFull(Slot slot) {
        return ranksByHost.getOrDefault(slot.host(), 0) >= hosts.maxSlots(slot.host());
    }

    private static HostList resize(HostList hosts, int perHost) {
        if ((long) perHost * hosts.slotsByHost().size() > Limits.RANKS) {
            throw new UsageException("-ppn " + perHost + " makes more than the limit of " + Limits.RANKS + " slots");
        }
        var resized = new HostList(hosts.source());
        hosts.slotsByHost().forEach((host, own) -> {
            if (perHost > hosts.maxSlots(host)) {
                throw new UsageException("-ppn " + perHost + " is more than max_slots=" + hosts.maxSlots(host) + " of "
                        + host.name() + " in " + hosts.source());
            }
            // Cycling through the host's own slots keeps each adapter that its lines name in use.
            for (int i = 0; i < perHost; i++) {
                resized.add(own.get(i % own.size()), 1);
            }
        });
        return resized;
    }

    private static List<Slot> interleave(HostList hosts) {
        var turns = new ArrayDeque<Iterator<Slot>>();
        hosts.slotsByHost().values().forEach(own -> turns.add(own.iterator()));
        var slots = new ArrayList<Slot>();
        while (!turns.isEmpty()) {
            Iterator<Slot> host = turns.remove();
            slots.add(host.next());
            if (host.hasNext()) {
                turns.add(host);
            }
        }
        return slots;
    }
}
