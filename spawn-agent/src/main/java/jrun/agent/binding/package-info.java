/** Divides a node's processors and GPUs among its ranks. */
@NullMarked
package jrun.agent.binding;

import org.jspecify.annotations.NullMarked;
