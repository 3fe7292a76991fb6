//! How much memory a search may have: the engine counts its own tables, and the rest of the
//! process is allowed for here.

use std::{fs, path::Path};

use sysinfo::{MemoryRefreshKind, System};

use crate::Limits;

/// A process that takes more than this before it searches holds a large instance.
const LARGEST_PROGRAM: u64 = 24 << 20;

/// The bytes for definitions and a search together, so that the whole process stays within `limit`,
/// or by default within what is free. Definitions hold `held` of them already. The program alone
/// is allowed at most half of a small limit, but a large instance counts in full.
pub(super) fn available(limit: Option<u64>, threads: Option<usize>, held: usize) -> Option<usize> {
    let held = held as u64;
    let bytes = match limit {
        Some(limit) => match overhead(held) {
            bytes @ ..=LARGEST_PROGRAM => Some(limit - bytes.min(limit / 2)),
            bytes => Some(limit.saturating_sub(bytes)),
        },
        None => free().map(|bytes| bytes / 8 * 7 + held),
    };
    let threads = Limits { threads, ..Limits::new() }.thread_count();
    let mappable = free_address_space(threads as u64).map(|bytes| bytes / 4 * 3 + held);
    Some(bytes.into_iter().chain(mappable).min()?.try_into().unwrap_or(usize::MAX))
}

/// glibc learns to keep freed tables of up to 32 MiB, and a batch under a limit of 128 MiB then
/// grows to 175. With the threshold fixed, they go back to the system. It also maps an arena of
/// 64 MiB for each thread, so under `ulimit -v` those get a sixteenth of the limit.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code)]
pub(super) fn tune_allocator() {
    let arenas = address_space_limit().map(|bytes| (bytes >> 30).clamp(1, 1024) as i32);
    // SAFETY: `mallopt` takes no pointers and locks the allocator. A refusal changes nothing.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 << 20);
        if let Some(arenas) = arenas {
            libc::mallopt(libc::M_ARENA_MAX, arenas);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub(super) fn tune_allocator() {}

/// The lower of `ulimit -v` and `ulimit -d`, which on Linux both bound what can be mapped.
#[cfg(target_os = "linux")]
fn address_space_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|it| getrlimit(it).current).min()
}

#[cfg(not(target_os = "linux"))]
fn address_space_limit() -> Option<u64> {
    None
}

/// What that limit leaves, beyond what is mapped already and a stack for each thread.
fn free_address_space(threads: u64) -> Option<u64> {
    const STACK: u64 = 2 << 20;
    let limit = address_space_limit()?;
    let mapped = memory_stats::memory_stats().map_or(0, |stats| stats.virtual_mem as u64);
    Some(limit.saturating_sub(mapped + threads * STACK))
}

/// The program and its input, apart from the `held` bytes of definitions. It leaves room for stacks
/// and for code not yet paged in, and is rounded so that the same command gets the same share.
fn overhead(held: u64) -> u64 {
    const STEP: u64 = 4 << 20;
    let resident = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64);
    (resident.saturating_sub(held) + STEP).next_multiple_of(STEP).max(3 * STEP)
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
        let (mount, limit_files, used_keys): (_, &[_], _) = match controllers {
            "" => ("", &["memory.max", "memory.high"], ["anon", "shmem"]),
            "memory" => ("memory", &["memory.limit_in_bytes"], ["total_rss", "total_shmem"]),
            _ => return None,
        };
        let free_in = |group: &Path| {
            let read = |file| fs::read_to_string(root.join(mount).join(group).join(file)).ok();
            let limits = limit_files.iter().filter_map(|&file| read(file)?.trim().parse().ok());
            let limit: u64 = limits.min().filter(|&limit| limit < 1 << 62)?;
            // Not the group's whole usage: cached files are given up on demand. Those in a tmpfs,
            // which count as `shmem`, are not.
            let stat = read("memory.stat").unwrap_or_default();
            let used = stat.lines().filter_map(|line| {
                let (key, bytes) = line.split_once(' ')?;
                bytes.parse::<u64>().ok().filter(|_| used_keys.contains(&key))
            });
            Some(limit.saturating_sub(used.sum()))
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
            ("job/slow/memory.max", "900\n"),
            ("job/slow/memory.high", "600\n"),
            ("job/slow/memory.stat", "anon 100\nfile 450\nshmem 400\nshmem_thp 7\n"),
            ("memory/old/memory.limit_in_bytes", "500\n"),
            ("memory/old/memory.stat", "rss 1\ntotal_rss 60\ntotal_shmem 40\n"),
        ] {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        assert_eq!(free_in_cgroups(root.path(), "0::/job/step\n"), Some(700));
        assert_eq!(free_in_cgroups(root.path(), "0::/job/slow\n"), Some(100));
        assert_eq!(free_in_cgroups(root.path(), "5:cpu:/job\n4:memory:/old\n0::/\n"), Some(400));
        assert_eq!(free_in_cgroups(root.path(), "0::/elsewhere\n"), None);
    }
}
