/** Hostfiles, host lists and scheduler allocations, and the placing of ranks on them. */
@NullMarked
package jrun.launcher.hosts;

import org.jspecify.annotations.NullMarked;
