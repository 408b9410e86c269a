//! What a process has used, for the benchmarks. Only Linux tells; elsewhere these give `None`.

use std::fs;

/// The processor time of all its threads, in milliseconds.
pub fn processor_ms(process: u32) -> Option<f64> {
    let threads = fs::read_dir(format!("/proc/{process}/task")).ok()?;
    let nanoseconds = threads.filter_map(|thread| {
        let line = fs::read_to_string(thread.ok()?.path().join("schedstat")).ok()?;
        line.split(' ').next()?.parse::<f64>().ok()
    });
    Some(nanoseconds.sum::<f64>() / 1e6)
}

/// The same for the children of this process that have ended, in steps of 10 ms.
pub fn children_processor_ms() -> Option<f64> {
    let line = fs::read_to_string("/proc/self/stat").ok()?;
    let ticks = line.rsplit_once(") ")?.1.split(' ').skip(13).take(2);
    ticks.map(|ticks| ticks.parse::<f64>().ok().map(|ticks| ticks * 10.0)).sum()
}

pub fn resident_mb(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1024.0)
}
