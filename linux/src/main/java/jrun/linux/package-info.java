/** What jrun needs from libc and /proc. */
@NullMarked
package jrun.linux;

import org.jspecify.annotations.NullMarked;
