/** Decides which rank runs where, on which processors. */
@NullMarked
package jrun.model.placement;

import org.jspecify.annotations.NullMarked;
