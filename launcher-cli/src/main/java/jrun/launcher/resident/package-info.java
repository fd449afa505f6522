/** A pool that outlives its command, and the Unix socket through which other commands reach a coordinator. */
@NullMarked
package jrun.launcher.resident;

import org.jspecify.annotations.NullMarked;
