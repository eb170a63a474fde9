use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Job {
    /// Whether it is done.
    finished: Option<bool>,
}

/// Show a job.
#[derive(ModuleArgs)]
#[module(name = "job_info")]
struct JobInfo;

impl Module for JobInfo {
    type Output = Job;

    fn run(self, _: &mut Context) -> Result<Job> {
        Ok(Job { finished: None })
    }
}

ansible_module_core::main!(modules: [JobInfo]);
