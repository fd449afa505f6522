package jrun.pmi.pmix;

import java.util.ArrayList;
import java.util.List;
import jrun.protocol.PmiMessage.Member;

/** Reads and writes {@code pmix_proc_t}. */
final class Procs {
    static final int SIZE = 260;

    private static final int RANK = 256;
    private static final int WILDCARD = -2;

    private Procs() {}

    /** Every rank with a special meaning reads as the whole world. */
    static Member read(long address) {
        int rank = CMemory.intAt(address + RANK);
        return new Member(CMemory.stringAt(address), rank < 0 ? Member.ALL : rank);
    }

    static List<Member> read(long address, long count) {
        var members = new ArrayList<Member>();
        for (int i = 0; i < count; i++) {
            members.add(read(address + (long) i * SIZE));
        }
        return members;
    }

    static void write(long address, Member member) {
        CMemory.putString(address, RANK, member.job());
        CMemory.at(address, SIZE).putInt(RANK, member.rank() == Member.ALL ? WILDCARD : member.rank());
    }

    static long allocate(CMemory memory, List<Member> members) {
        long address = memory.allocate((long) members.size() * SIZE);
        for (int i = 0; i < members.size(); i++) {
            write(address + (long) i * SIZE, members.get(i));
        }
        return address;
    }
}
