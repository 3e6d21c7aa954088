//! Ends the programs that this command starts when the command ends, even if it is killed.
//!
//! A `lean` that outlived its run would go on to overwrite the compiled modules of the next run.

use std::{process::Command, sync::LazyLock};

use anyhow::{Result, anyhow};

/// Makes `command`, and all that it starts, end when this process does.
///
/// It runs in a process group of its own, so it cannot ask anything at the terminal.
#[cfg(unix)]
pub fn tie(command: &mut Command) -> Result<()> {
    use std::{io, os::unix::process::CommandExt, process::Child, process::Stdio};

    /// The group's leader reads a pipe that only this process holds, and kills the group when that closes.
    static LEADER: LazyLock<io::Result<Child>> = LazyLock::new(|| {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r _; kill -s KILL 0"]).current_dir("/").process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    });
    let leader = LEADER.as_ref().map_err(|error| anyhow!("cannot run `/bin/sh`: {error}"))?;
    command.process_group(leader.id().cast_signed());
    Ok(())
}

/// Makes `command`, and all that it starts, end when this process does.
#[cfg(windows)]
pub fn tie(_command: &mut Command) -> Result<()> {
    use win32job::{ExtendedLimitInfo, Job, JobError};

    /// Children join the job of their parent. Windows closes it when this process ends.
    static JOB: LazyLock<Result<Job, JobError>> = LazyLock::new(|| {
        let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
        job.assign_current_process().map(|()| job)
    });
    JOB.as_ref().map(drop).map_err(|error| anyhow!("cannot make a job for Lake: {error}"))
}
