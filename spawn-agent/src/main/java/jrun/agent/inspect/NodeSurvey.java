package jrun.agent.inspect;

import java.io.File;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import jrun.linux.Libc;
import jrun.linux.Limit;
import jrun.linux.NativeBuffer;
import jrun.linux.OsText;
import jrun.linux.Proc;
import jrun.protocol.NodeFacts;

/** Collects what a node has and allows. Judging it is the coordinator's business. */
final class NodeSurvey {
    private static final int CS_GNU_LIBC_VERSION = 2;
    private static final int VERSION_BYTES = 64;

    private NodeSurvey() {}

    static NodeFacts take(List<String> names) throws IOException {
        var resolved = new LinkedHashMap<String, List<String>>();
        names.forEach(name -> resolved.put(name, Network.resolve(name)));
        var sharedMemory = new File("/dev/shm");
        return new NodeFacts(
                Proc.text("/proc/sys/kernel/osrelease"),
                glibc(),
                Network.addresses(),
                resolved,
                new NodeFacts.HardLimits(Limit.LOCKED_MEMORY.hard(), Limit.OPEN_FILES.hard(), Limit.FILE_LOCKS.hard()),
                sharedMemory.canWrite() ? freeBytes(sharedMemory) : -1,
                Devices.gpus(),
                Devices.ports(),
                Devices.closedVerbsDevices());
    }

    /** A tmpfs with no size limit reports no blocks at all. */
    private static long freeBytes(File directory) {
        return directory.getTotalSpace() > 0
                ? directory.getUsableSpace()
                : 1024
                        * Long.parseLong(Proc.columns(Proc.field(Proc.text("/proc/meminfo"), "MemAvailable:"))
                                .getFirst());
    }

    private static String glibc() {
        try (var buffer = new NativeBuffer(VERSION_BYTES)) {
            int length = Libc.call("confstr", CS_GNU_LIBC_VERSION, buffer.address(), VERSION_BYTES);
            byte[] text = new byte[Math.clamp(length - 1L, 0, VERSION_BYTES)];
            buffer.bytes().get(0, text);
            return OsText.decode(text).replace("glibc ", "");
        }
    }
}
