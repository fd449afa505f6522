/** Watches a running job, and says why it is slow, stuck or dead. */
@NullMarked
package jrun.launcher.diagnose;

import org.jspecify.annotations.NullMarked;
