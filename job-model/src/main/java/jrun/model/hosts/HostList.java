package jrun.model.hosts;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.model.text.Limits;
import jrun.model.text.Text;
import jrun.model.text.UsageException;

/** Hosts and their slots, in the order given. A host may be mentioned many times, and its slots add up. */
public final class HostList {
    private final String source;
    private final List<Slot> slots = new ArrayList<>();
    private final Map<Host, List<Slot>> slotsByHost = new LinkedHashMap<>();
    private final Map<Host, Integer> maxSlots = new HashMap<>();
    private int mentions;

    /** Starts an empty list; {@code source} says where it comes from: "hostfile hosts". */
    public HostList(String source) {
        this.source = source;
    }

    public static HostList of(String source, List<Host> slots) {
        var list = new HostList(source);
        for (Host host : slots) {
            list.add(new Slot(host, Map.of()), 1);
        }
        return list;
    }

    public String source() {
        return source;
    }

    public List<Slot> slots() {
        return slots;
    }

    /** Each host once, leaving out those with no slot. */
    public List<Host> hosts() {
        return List.copyOf(slotsByHost.keySet());
    }

    public Map<Host, List<Slot>> slotsByHost() {
        return slotsByHost;
    }

    public int maxSlots(Host host) {
        return maxSlots.getOrDefault(host, Integer.MAX_VALUE);
    }

    /** Adds the hosts of {@code a,b:2,node[1-4]}, whose ranks get the given variables. */
    public void addItems(String items, Map<String, String> variables) {
        for (String item : HostPattern.split(items)) {
            var line = new HostLine(item);
            line.variables.putAll(variables);
            add(line);
        }
    }

    /** Adds the hosts of {@code a,b:2} as another list describes them, which is what Open MPI does given both. */
    public void addChosen(String items, HostList from) {
        Map<String, List<Slot>> byName = new HashMap<>();
        from.slotsByHost.forEach((host, own) -> byName.putIfAbsent(host.name(), own));
        maxSlots.putAll(from.maxSlots);
        for (String item : HostPattern.split(items)) {
            var line = new HostLine(item);
            for (Host host : line.hosts) {
                List<Slot> own = from.slotsByHost.getOrDefault(host, byName.get(host.name()));
                if (own == null) {
                    throw new UsageException(Text.quote(host.name()) + " is not in " + from.source
                            + ", from which a host list chooses; add it there, or give only one of the two");
                }
                if (!line.variables.isEmpty()
                        || line.maxSlots != HostLine.UNSTATED
                        || !(host.equals(own.getFirst().host()) || host.equals(Host.named(host.name())))) {
                    throw new UsageException("a host list that chooses from " + from.source
                            + " takes only HOST or HOST:SLOTS, not " + Text.quote(item));
                }
                for (int i = 0; i < (line.slots == HostLine.UNSTATED ? own.size() : line.slots); i++) {
                    add(own.get(i % own.size()), 1);
                }
            }
        }
    }

    public void addAll(List<Slot> more) {
        more.forEach(slot -> add(slot, 1));
    }

    public void addLines(String file, String text) {
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            number++;
            String line = lines.next();
            int comment = line.indexOf('#');
            line = comment < 0 ? line : line.substring(0, comment);
            try {
                if (!Text.isBlank(line)) {
                    add(new HostLine(line));
                }
            } catch (UsageException e) {
                throw e.at(file + ":" + number);
            }
        }
    }

    public void add(HostLine line) {
        // As in Open MPI, max_slots alone gives that many slots.
        int count = line.slots != HostLine.UNSTATED ? line.slots : line.maxSlots;
        Map<String, String> variables = Map.copyOf(line.variables);
        for (Host host : line.hosts) {
            add(new Slot(host, variables), count == HostLine.UNSTATED ? 1 : count);
            if (line.maxSlots != HostLine.UNSTATED) {
                maxSlots.merge(host, line.maxSlots, (a, b) -> Math.min(a + b, Limits.RANKS));
            }
        }
    }

    public void add(Slot slot, int count) {
        if (slots.size() + count > Limits.RANKS || ++mentions > Limits.RANKS) {
            throw new UsageException("the hosts add up to more than the limit of " + Limits.RANKS + " slots");
        }
        for (int i = 0; i < count; i++) {
            slots.add(slot);
            slotsByHost.computeIfAbsent(slot.host(), _ -> new ArrayList<>()).add(slot);
        }
        if (slotsByHost.size() > Limits.HOSTS) {
            throw new UsageException("there are more hosts than the limit of " + Limits.HOSTS);
        }
    }
}
