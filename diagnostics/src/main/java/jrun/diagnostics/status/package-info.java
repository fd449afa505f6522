/** What jrun status shows. */
@NullMarked
package jrun.diagnostics.status;

import org.jspecify.annotations.NullMarked;
