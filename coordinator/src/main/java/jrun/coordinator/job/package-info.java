/** Runs a job: performs the effects of its lifecycle, and tells its caller how it ended. */
@NullMarked
package jrun.coordinator.job;

import org.jspecify.annotations.NullMarked;
