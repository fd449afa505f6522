/** Words, tables, colour and JSON, for hang reports, {@code jrun status} and {@code jrun doctor} alike. */
@NullMarked
package jrun.launcher.diagnose.format;

import org.jspecify.annotations.NullMarked;
