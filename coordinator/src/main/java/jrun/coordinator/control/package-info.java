/** The Unix sockets through which other jrun commands reach a coordinator. */
@NullMarked
package jrun.coordinator.control;

import org.jspecify.annotations.NullMarked;
