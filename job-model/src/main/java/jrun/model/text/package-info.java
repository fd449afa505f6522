/** Reading and quoting what users type, and the limits on it. */
@NullMarked
package jrun.model.text;

import org.jspecify.annotations.NullMarked;
