//! How much memory this process may use.

use std::{fs, path::Path};
use sysinfo::{MemoryRefreshKind, System};

/// The default memory limit in bytes: half of what the machine, the process's cgroup and its
/// address-space limit allow.
pub fn default_memory_limit() -> usize {
    let machine = System::new().ok().map(|mut system| {
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        system.total_memory()
    });
    let machine = machine.filter(|&bytes| bytes > 0);
    let allowed = [machine, cgroup_limit(), address_space_limit()].into_iter().flatten().min();
    usize::try_from(allowed.unwrap_or(2 << 30) / 2).unwrap_or(usize::MAX / 2)
}

fn cgroup_limit() -> Option<u64> {
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    let limit_of = |membership: &str| {
        let (mount, file, group) = match membership.split_once(':')?.1.split_once(':')? {
            ("", group) => ("/sys/fs/cgroup", "memory.max", group),
            ("memory", group) => ("/sys/fs/cgroup/memory", "memory.limit_in_bytes", group),
            _ => return None,
        };
        let read = |group: &Path| {
            fs::read_to_string(Path::new(mount).join(group).join(file)).ok()?.trim().parse().ok()
        };
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(read).min()
    };
    memberships.lines().filter_map(limit_of).min()
}

fn address_space_limit() -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    limits
        .lines()
        .find_map(|line| line.strip_prefix("Max address space"))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
