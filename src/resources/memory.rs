//! How much memory this process can really have.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// The least of the free memory, the room in the process's cgroup and the room in its address
/// space. A limit that the system does not report counts as none.
pub(super) fn available() -> u64 {
    let Ok(mut system) = System::new() else { return u64::MAX };
    system.refresh_memory();
    let free = Some(system.available_memory()).filter(|&bytes| bytes > 0);
    let process = sysinfo::get_current_pid().ok().and_then(|pid| {
        let details = ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, details);
        system.process(pid)
    });
    // The cgroup's own figure for free memory counts the page cache as used.
    let cgroup = process.and_then(|process| process.cgroup_limits());
    let in_cgroup = cgroup.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    let mapped = process.map_or(0, |process| process.virtual_memory());
    let in_address_space = address_space().map(|limit| limit.saturating_sub(mapped));
    [free, in_cgroup, in_address_space].into_iter().flatten().min().unwrap_or(u64::MAX)
}

#[cfg(unix)]
pub(super) fn address_space() -> Option<u64> {
    rlimit::Resource::AS.get_soft().ok().filter(|&limit| limit != rlimit::INFINITY)
}

#[cfg(not(unix))]
pub(super) fn address_space() -> Option<u64> {
    None
}
