//! Keeps the memory of a long-running service flat.

/// glibc gives threads up to eight pools of memory for each core, and each pool keeps what was
/// freed in it, so a service with many clients grows to several times what it needs. Without unsafe
/// code the number can only be set before the process starts; so the process replaces itself,
/// keeping its id and its files.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn restart_with_few_pools() {
    use std::env;
    use std::os::unix::process::CommandExt;

    const SETTING: &str = "MALLOC_ARENA_MAX";
    if let (None, Ok(program)) = (env::var_os(SETTING), env::current_exe()) {
        // It returns only on failure, and the service then runs as it is.
        let _ = std::process::Command::new(program)
            .args(env::args_os().skip(1))
            .env(SETTING, "1")
            .exec();
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn restart_with_few_pools() {}
