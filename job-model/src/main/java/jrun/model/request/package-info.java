/** What a user has asked for, as checked data. */
@NullMarked
package jrun.model.request;

import org.jspecify.annotations.NullMarked;
