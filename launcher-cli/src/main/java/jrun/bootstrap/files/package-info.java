/** Reads the files that a caller names. */
@NullMarked
package jrun.bootstrap.files;

import org.jspecify.annotations.NullMarked;
