/** jrun-hello, a PMI client that shows a whole job without MPI. */
@NullMarked
package jrun.hello;

import org.jspecify.annotations.NullMarked;
