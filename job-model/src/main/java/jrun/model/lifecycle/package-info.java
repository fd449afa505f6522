/** The life of a job, as a state machine: events go in and effects come out. */
@NullMarked
package jrun.model.lifecycle;

import org.jspecify.annotations.NullMarked;
