/** The pool that jrun up leaves running. */
@NullMarked
package jrun.coordinator.resident;

import org.jspecify.annotations.NullMarked;
