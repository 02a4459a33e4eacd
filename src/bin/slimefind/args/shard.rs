//! The values of `--shard`.

use anyhow::Result;
use slimefind::Shard;

use crate::refuse;

/// `I/N`; `slurm/N`, where I is the task's number in its job array; or `slurm`, where the array
/// gives N too.
pub fn parse(text: &str) -> Result<Shard> {
    let Some(rest) = text.strip_prefix("slurm") else { return Ok(text.parse()?) };
    let read =
        |name: &str| std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u32>().ok();
    let (Some(id), Some(count)) = (read("ID"), read("COUNT")) else {
        refuse!(
            "SLURM_ARRAY_TASK_ID and SLURM_ARRAY_TASK_COUNT are not set; submit with sbatch --array"
        );
    };
    if !rest.is_empty() {
        return Ok(format!("{id}{rest}").parse()?);
    }
    // Any other array may be some tasks of a larger one, submitted again.
    let (first, advice) =
        (read("MIN").unwrap_or(0), "Give --shard slurm/N, and number the tasks from 0");
    if read("MAX").is_some_and(|last| last.wrapping_sub(first).wrapping_add(1) != count) {
        refuse!("the job array has gaps. {advice}");
    } else if count == 1 {
        refuse!("task {id} is alone in its job array. {advice}");
    } else if first > 1 {
        refuse!("the job array starts at task {first}. {advice}");
    }
    Ok(Shard::new(id.wrapping_sub(first), count)?)
}
