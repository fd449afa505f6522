/** A job's failure in words. */
@NullMarked
package jrun.diagnostics.report;

import org.jspecify.annotations.NullMarked;
