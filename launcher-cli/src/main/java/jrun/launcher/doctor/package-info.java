/** jrun doctor: checks hosts for what would break a job. */
@NullMarked
package jrun.launcher.doctor;

import org.jspecify.annotations.NullMarked;
