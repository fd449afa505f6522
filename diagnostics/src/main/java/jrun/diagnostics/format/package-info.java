/** Text, tables and JSON for reports. */
@NullMarked
package jrun.diagnostics.format;

import org.jspecify.annotations.NullMarked;
