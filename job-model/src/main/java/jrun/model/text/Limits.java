package jrun.model.text;

/** The most that a request may ask for. Anything past these is refused before memory is spent on it. */
public final class Limits {
    public static final int HOSTS = 65_536;

    /** Also the most slots, and the most names that the ranges of one host list may expand to. */
    public static final int RANKS = 1_048_576;

    public static final int HOST_NAME_LENGTH = 255;

    public static final int HOST_LINE_LENGTH = 131_072;

    public static final int HOSTFILE_MEGABYTES = 32;

    /** For YAML files and files of programs. */
    public static final int CONFIG_MEGABYTES = 2;

    private Limits() {}
}
