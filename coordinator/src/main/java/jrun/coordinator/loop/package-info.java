/** The thread that owns the pool and its jobs. */
@NullMarked
package jrun.coordinator.loop;

import org.jspecify.annotations.NullMarked;
