package jrun.agent.cleanup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Removes the files that the MPICH family leaves in /dev/shm when ranks die before all of them have mapped one. Only a
 * name that is known to be this job's is touched.
 */
public final class SharedMemory {
    private static final Pattern HEX = Pattern.compile("(?:\\p{XDigit}{2})+");
    private static final Pattern SEGMENT = Pattern.compile("/(?:dev/shm|tmp)/(?:mpich_shar_tmp|Intel_MPI_)\\w{6}");

    private SharedMemory() {}

    /** {@code broadcasts} are values that this node's ranks put for each other, among them file names in hex. */
    public static void removeLeftovers(String job, List<String> broadcasts) {
        for (String value : broadcasts) {
            if (HEX.matcher(value).matches()) {
                String path = new String(HexFormat.of().parseHex(value), ISO_8859_1).replace("\0", "");
                if (SEGMENT.matcher(path).matches()) {
                    new File(path).delete();
                }
            }
        }
        String ofThisJob = "mpich_shm_" + Integer.toHexString(hash(job)) + "_";
        File[] files = new File("/dev/shm").listFiles((directory, name) -> name.startsWith(ofThisJob));
        for (File file : files == null ? new File[0] : files) {
            file.delete();
        }
    }

    /** MPICH 5 names its files after the 32-bit FNV-1a hash of the job's name. */
    private static int hash(String job) {
        int hash = 0x811C9DC5;
        for (byte b : job.getBytes(ISO_8859_1)) {
            hash = (hash ^ (b & 0xFF)) * 0x01000193;
        }
        return hash;
    }
}
