package jrun.system.comparison;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import jrun.system.harness.ColdOnly;
import jrun.testbed.Checkout;
import org.junit.jupiter.api.Test;

/** Keeps the list of intended differences in step with the table of jobs and with the migration guide. */
@ColdOnly
class DifferencesIT {
    @Test
    void theGuideHasExactlyTheListedDifferences() throws IOException {
        List<String> table = Files.readAllLines(Checkout.ROOT.resolve("docs/migrating.md")).stream()
                .dropWhile(line -> !line.equals("## Side by side"))
                .dropWhile(line -> !line.startsWith("|---"))
                .skip(1)
                .takeWhile(line -> line.startsWith("|"))
                .toList();

        assertThat(table)
                .isNotEmpty()
                .containsExactlyElementsOf(
                        Difference.all().stream().map(Difference::tableRow).toList());
    }

    @Test
    void eachDifferenceIsOneThatAJobLooksFor() throws IOException {
        List<String> compared = Job.all().stream()
                .flatMap(job -> job.peers().stream().map(peer -> job.name() + " " + peer))
                .toList();
        List<String> listed = Difference.all().stream()
                .flatMap(difference -> difference.peers().stream().map(peer -> difference.job() + " " + peer))
                .toList();

        assertThat(compared).doesNotHaveDuplicates();
        assertThat(listed).doesNotHaveDuplicates().isSubsetOf(compared);
        assertThat(Difference.all()).noneMatch(difference -> difference.ours().equals(difference.theirs()));
    }
}
