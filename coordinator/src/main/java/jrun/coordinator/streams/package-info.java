/** A job's output on its way to the caller, and the files that go the other way. */
@NullMarked
package jrun.coordinator.streams;

import org.jspecify.annotations.NullMarked;
