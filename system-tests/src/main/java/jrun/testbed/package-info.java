/** Drives the testbed script's cluster, and runs commands on it as a user would. Tests and benchmarks share it. */
@NullMarked
package jrun.testbed;

import org.jspecify.annotations.NullMarked;
