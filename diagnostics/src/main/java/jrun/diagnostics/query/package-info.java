/** Asks many agents at once. */
@NullMarked
package jrun.diagnostics.query;

import org.jspecify.annotations.NullMarked;
