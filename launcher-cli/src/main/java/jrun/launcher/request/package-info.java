/** What the user asked for, checked and with every default filled in. */
@NullMarked
package jrun.launcher.request;

import org.jspecify.annotations.NullMarked;
