package jrun.bootstrap.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AllocationWatchTest {
    @Test
    void onlyTheJobsOwnRowCounts() {
        assertThat(AllocationWatch.isOver("7", "8 COMPLETED\n7 RUNNING\n71 FAILED\n"))
                .isFalse();
        assertThat(AllocationWatch.isOver("7", "8 RUNNING\n7 TIMEOUT\n")).isTrue();
    }

    @Test
    void aControllerThatIsDownEndsNothing() {
        assertThat(AllocationWatch.isOver("7", "slurm_load_jobs error: Unable to contact slurm controller\n"))
                .isFalse();
        assertThat(AllocationWatch.isOver("7", "slurm_load_jobs error: Invalid job id specified\n"))
                .isTrue();
    }
}
