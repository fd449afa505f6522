package jrun.bootstrap.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlurmJobTest {
    @Test
    void onlyTheJobsOwnRowCounts() {
        assertThat(SlurmJob.isOver("7", "8 COMPLETED\n7 RUNNING\n71 FAILED\n")).isFalse();
        assertThat(SlurmJob.isOver("7", "8 RUNNING\n7 TIMEOUT\n")).isTrue();
    }

    @Test
    void aControllerThatIsDownEndsNothing() {
        assertThat(SlurmJob.isOver("7", "slurm_load_jobs error: Unable to contact slurm controller\n"))
                .isFalse();
        assertThat(SlurmJob.isOver("7", "slurm_load_jobs error: Invalid job id specified\n"))
                .isTrue();
    }
}
