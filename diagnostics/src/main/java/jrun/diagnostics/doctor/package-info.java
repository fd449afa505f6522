/** The checks of jrun doctor. */
@NullMarked
package jrun.diagnostics.doctor;

import org.jspecify.annotations.NullMarked;
