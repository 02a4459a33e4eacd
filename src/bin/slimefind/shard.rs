//! The values of `--shard`.

use anyhow::Result;
use slimefind::Shard;

use crate::bad_input;

/// `I/N`; `slurm/N`, where I is the task's number in its job array; or `slurm`, where the array
/// gives N too.
pub fn parse(text: &str) -> Result<Shard> {
    let Some(rest) = text.strip_prefix("slurm") else { return Ok(text.parse()?) };
    let read =
        |name: &str| std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u32>().ok();
    let (Some(id), Some(count)) = (read("ID"), read("COUNT")) else {
        return Err(bad_input(
            "SLURM_ARRAY_TASK_ID and SLURM_ARRAY_TASK_COUNT are not set; submit with sbatch --array",
        ));
    };
    if !rest.is_empty() {
        return Ok(format!("{id}{rest}").parse()?);
    }
    let (first, step) = (read("MIN").unwrap_or(0), read("STEP").unwrap_or(1).max(1));
    let index = |id: u32| id.wrapping_sub(first) / step;
    let advice = "To run some tasks of a larger array again, give --shard slurm/N";
    if read("MAX").is_some_and(|last| index(last).wrapping_add(1) != count) {
        return Err(bad_input(format!("the job array has gaps. {advice}")));
    } else if count == 1 && id > 0 {
        return Err(bad_input(format!("task {id} is alone in its job array. {advice}")));
    } else if count == 1 || first > 1 || step > 1 {
        eprintln!("warning: task {id} is taken as shard {}/{count}. {advice}", index(id));
    }
    Ok(Shard::new(index(id), count)?)
}
