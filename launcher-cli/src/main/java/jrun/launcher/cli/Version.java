package jrun.launcher.cli;

import java.util.Objects;

/** jrun's version, from the jar's manifest. */
public final class Version {
    public static final String NUMBER =
            Objects.requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(unpackaged)");

    public static final String TEXT = "jrun " + NUMBER + "\n";

    private Version() {}
}
