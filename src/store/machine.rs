//! How much memory this process may use.
//!
//! `sysinfo` reads neither a cgroup's `memory.high` nor the process's own limits, so those are read here.

use memmap2::MmapMut;
use std::sync::OnceLock;
use std::{fs, path::Path};
use sysinfo::{MemoryRefreshKind, System};

/// The default memory limit in bytes: half of what the machine, the process's cgroup, `ulimit -v`
/// and `ulimit -d` allow when it is first called.
///
/// Under `ulimit -v`, that first call also has glibc's allocator keep one arena for all threads.
pub fn default_memory_limit() -> usize {
    static LIMIT: OnceLock<usize> = OnceLock::new();
    *LIMIT.get_or_init(|| {
        let limits = fs::read_to_string("/proc/self/limits").unwrap_or_default();
        let address_space = soft_limit(&limits, "Max address space");
        if address_space.is_some() {
            share_one_arena();
        }
        let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
        let cgroup = cgroup_limit(&memberships, Path::new("/sys/fs/cgroup"));
        let all = [physical_memory(), cgroup, address_space, soft_limit(&limits, "Max data size")];
        let allowed = all.into_iter().flatten().min().unwrap_or(2 << 30);
        usize::try_from(allowed / 2).unwrap_or(usize::MAX / 2)
    })
}

/// Whether the system would give this many more bytes now. No page is touched.
pub(super) fn can_map(bytes: usize) -> bool {
    MmapMut::map_anon(bytes).is_ok()
}

/// Each arena takes 64 MiB of address space, and a thread that is refused one makes a system call
/// for every allocation.
fn share_one_arena() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it only sets a parameter, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

fn physical_memory() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

/// The lowest limit of the groups in the text of `/proc/self/cgroup`, and of the groups above them.
fn cgroup_limit(memberships: &str, mount: &Path) -> Option<u64> {
    let limit_of = |membership: &str| {
        let (controller, group) = membership.split_once(':')?.1.split_once(':')?;
        let files: &[&str] = match controller {
            "" => &["memory.max", "memory.high"],
            "memory" => &["memory.limit_in_bytes"],
            _ => return None,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        let paths = groups.flat_map(|group| {
            files.iter().map(move |file| mount.join(controller).join(group).join(file))
        });
        paths.filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok()).min()
    };
    memberships.lines().filter_map(limit_of).min()
}

/// One of the limits in the text of `/proc/self/limits`.
fn soft_limit(limits: &str, name: &str) -> Option<u64> {
    limits.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_high_mark_of_a_parent_group_is_a_limit() {
        let mount = tempfile::tempdir().unwrap();
        fs::create_dir_all(mount.path().join("jobs/one")).unwrap();
        for (file, text) in [
            ("jobs/one/memory.max", "900\n"),
            ("jobs/one/memory.high", "max\n"),
            ("jobs/memory.high", "700\n"),
        ] {
            fs::write(mount.path().join(file), text).unwrap();
        }
        assert_eq!(cgroup_limit("3:cpu:/\n0::/jobs/one\n", mount.path()), Some(700));
    }
}
