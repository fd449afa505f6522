/** Starts agents as a Slurm job step. */
@NullMarked
package jrun.bootstrap.slurm;

import org.jspecify.annotations.NullMarked;
