/** Failures, put into words. */
@NullMarked
package jrun.launcher.report;

import org.jspecify.annotations.NullMarked;
