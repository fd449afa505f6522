/** The job's stdin, stdout and stderr on the launching host. */
@NullMarked
package jrun.launcher.streams;

import org.jspecify.annotations.NullMarked;
