/** jrun status: what this user's coordinators are doing. */
@NullMarked
package jrun.launcher.status;

import org.jspecify.annotations.NullMarked;
