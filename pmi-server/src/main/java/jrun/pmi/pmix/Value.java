package jrun.pmi.pmix;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jrun.linux.OsText;
import jrun.protocol.PmiMessage.Member;

/**
 * A {@code pmix_value_t}, and arrays of {@code pmix_info_t} as maps of them. The layouts and type numbers belong to
 * libpmix's ABI. jrun writes them itself because libpmix 4 exports no functions for that.
 *
 * @param number the value itself, or a pointer to it
 * @param length of a byte object
 */
record Value(int type, long number, long length) {
    static final int BOOL = 1;
    static final int STRING = 3;
    static final int SIZE_T = 4;
    static final int UINT16 = 13;
    static final int UINT32 = 14;
    static final int PROC = 22;
    static final int INFO = 24;
    static final int BYTE_OBJECT = 27;
    static final int DATA_ARRAY = 39;
    static final int RANK = 40;

    static final int KEY_SIZE = 512;
    static final int SIZE = 32;
    static final Value TRUE = new Value(BOOL, 1, 0);

    private static final int VALUE_IN_INFO = 520;
    private static final int INFO_SIZE = VALUE_IN_INFO + SIZE;

    /** Both x86-64 and AArch64 put the low bytes first, so one write serves numbers of every width. */
    static Value of(int type, long number) {
        return new Value(type, number, 0);
    }

    static Value of(CMemory memory, String text) {
        return of(STRING, memory.string(text));
    }

    static Value ofProcs(CMemory memory, List<Member> members) {
        return array(memory, PROC, members.size(), Procs.allocate(memory, members));
    }

    static Value ofInfos(CMemory memory, List<Map.Entry<String, Value>> infos) {
        return array(memory, INFO, infos.size(), writeInfos(memory, infos));
    }

    /** The values point into libpmix's memory, so they last only as long as the upcall. */
    static Map<String, Value> readInfos(long address, long count) {
        var infos = new LinkedHashMap<String, Value>();
        for (long info = address; info < address + count * INFO_SIZE; info += INFO_SIZE) {
            ByteBuffer value = CMemory.at(info + VALUE_IN_INFO, SIZE);
            infos.put(CMemory.stringAt(info), new Value(value.getChar(0), value.getLong(8), value.getLong(16)));
        }
        return infos;
    }

    static long writeInfos(CMemory memory, List<Map.Entry<String, Value>> infos) {
        long address = memory.allocate((long) infos.size() * INFO_SIZE);
        long next = address;
        for (Map.Entry<String, Value> info : infos) {
            CMemory.putString(next, KEY_SIZE, info.getKey());
            info.getValue().write(next + VALUE_IN_INFO);
            next += INFO_SIZE;
        }
        return address;
    }

    void write(long address) {
        CMemory.at(address, SIZE).putChar(0, (char) type).putLong(8, number).putLong(16, length);
    }

    boolean hasBytes() {
        return (type == STRING || type == BYTE_OBJECT) && number != 0;
    }

    byte[] bytes() {
        return CMemory.bytesAt(number, type == STRING ? CMemory.lengthAt(number) : length);
    }

    String text() {
        return hasBytes() ? OsText.decode(bytes()) : "";
    }

    private static Value array(CMemory memory, int type, int count, long elements) {
        long array = memory.allocate(3 * Long.BYTES);
        CMemory.at(array, 3 * Long.BYTES).putLong(type).putLong(count).putLong(elements);
        return of(DATA_ARRAY, array);
    }
}
