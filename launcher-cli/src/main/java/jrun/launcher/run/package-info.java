/** Carries out commands on a pool: the I/O around a job's state machine. */
@NullMarked
package jrun.launcher.run;

import org.jspecify.annotations.NullMarked;
