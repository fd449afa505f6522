/** Looks for rare hangs, lost lines and leftovers. */
@NullMarked
package jrun.soak;

import org.jspecify.annotations.NullMarked;
