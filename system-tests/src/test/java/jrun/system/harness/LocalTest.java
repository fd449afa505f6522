package jrun.system.harness;

import java.io.IOException;
import jrun.testbed.ThisMachine;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A test that needs no root: jrun runs on this machine, as the current user. It must leave nothing behind. */
@Tag("cold-only")
public abstract class LocalTest extends SystemTest {
    private static ThisMachine machine;

    @RegisterExtension
    static final BeforeAllCallback INSTALL = context -> machine = share(context, ThisMachine.class, ThisMachine::new);

    protected LocalTest() {
        super(machine);
    }

    @AfterEach
    final void nothingIsLeft() throws IOException {
        assertClean(machine);
    }
}
