//! How much memory a search may have: the engine counts its own tables, and the rest of the
//! process is allowed for here.

use std::{fs, path::Path};

use sysinfo::{MemoryRefreshKind, System};

/// The bytes for a search, so that the whole process stays within `limit`, or by default within
/// what is free. However small the limit, the search gets half of it.
pub(super) fn for_search(limit: Option<u64>) -> Option<usize> {
    let bytes = match limit {
        Some(limit) => limit - overhead().min(limit / 2),
        None => free()? / 8 * 7,
    };
    Some(bytes.try_into().unwrap_or(usize::MAX))
}

/// glibc learns to keep freed tables of up to 32 MiB, and a batch under a limit of 128 MiB then
/// grows to 175. With the threshold fixed, they go back to the system.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
pub(super) fn return_freed_tables() {
    // SAFETY: `mallopt` takes no pointers and locks the allocator. A refusal changes nothing.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn return_freed_tables() {}

/// The program and its input, with room for stacks and for code not yet paged in. Rounded, so
/// that the same command gets the same share.
fn overhead() -> u64 {
    const STEP: u64 = 4 << 20;
    let resident = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
    (resident + STEP).next_multiple_of(STEP).max(3 * STEP)
}

fn free() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    machine.into_iter().chain(free_in_cgroups(Path::new("/sys/fs/cgroup"), &groups)).min()
}

/// The least that any control group around this process has left. `sysinfo` reads only the
/// outermost, which misses the limits that Slurm and systemd set.
fn free_in_cgroups(root: &Path, groups: &str) -> Option<u64> {
    let in_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (mount, limit_file, used_key) = match controllers {
            "" => ("", "memory.max", "anon "),
            "memory" => ("memory", "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let free_in = |group: &Path| {
            let read = |file| fs::read_to_string(root.join(mount).join(group).join(file)).ok();
            let limit = read(limit_file)?.trim().parse().ok().filter(|&limit| limit < 1 << 62)?;
            // Not the group's whole usage: cached files are given up on demand.
            let used = read("memory.stat").and_then(|stat| {
                stat.lines().find_map(|line| line.strip_prefix(used_key)?.parse().ok())
            });
            Some(u64::saturating_sub(limit, used.unwrap_or(0)))
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(free_in).min()
    };
    groups.lines().filter_map(in_hierarchy).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_enclosing_group_decides() {
        let root = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("job/step/memory.max", "max\n"),
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon 300\nfile 650\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
            ("memory/old/memory.stat", "rss 1\ntotal_rss 100\n"),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(free_in_cgroups(root.path(), "0::/job/step\n"), Some(700));
        assert_eq!(free_in_cgroups(root.path(), "5:cpu:/job\n4:memory:/old\n0::/\n"), Some(400));
        assert_eq!(free_in_cgroups(root.path(), "0::/elsewhere\n"), None);
    }
}
