/** Runs jobs on a pool, by performing the effects of their lifecycles. */
@NullMarked
package jrun.coordinator.job;

import org.jspecify.annotations.NullMarked;
