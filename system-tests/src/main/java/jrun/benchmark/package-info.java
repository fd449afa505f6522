/** Times jrun beside other launchers on the testbed. */
@NullMarked
package jrun.benchmark;

import org.jspecify.annotations.NullMarked;
