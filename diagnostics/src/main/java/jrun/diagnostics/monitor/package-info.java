/** Watches a running job, and explains a hang or a time limit. */
@NullMarked
package jrun.diagnostics.monitor;

import org.jspecify.annotations.NullMarked;
