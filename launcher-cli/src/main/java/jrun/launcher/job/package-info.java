/** A job's lifecycle: a state machine with no I/O, thread or clock. Events go in and effects come out. */
@NullMarked
package jrun.launcher.job;

import org.jspecify.annotations.NullMarked;
