package jrun.launcher;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Maven keeps the modules in order. These rules do the same inside them. */
class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("jrun");

    @Test
    void noPackagesDependOnEachOtherInACircle() {
        slices().matching("jrun.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    /** Inet6Address only parses a literal there. */
    @Test
    void theJobModelHasNoInputOutputThreadOrClock() {
        noClasses()
                .that()
                .resideInAPackage("jrun.model..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(io|net(?!\\.Inet6Address)|nio\\.file|nio\\.channels|util\\.concurrent|lang\\.foreign)\\..*"
                                + "|java\\.lang\\.(Thread|System|Runtime|ProcessBuilder)|java\\.time\\.(Clock|Instant|Local).*"
                                + "|java\\.util\\.(Random|Date|Timer)|jrun\\.linux\\.(?!Signals|ExitStatus|OsText).*")
                .check(PRODUCT);
    }
}
