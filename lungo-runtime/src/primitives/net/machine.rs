//! What `Std.Internal.UV.System` and `Std.Net` say of this machine.
//!
//! Memory and processors are read from Linux's `/proc` and `/sys`. An unknown amount is zero.

use super::{fail, finish, record};
use crate::io::{Boxed, Release, code, ok, os_text};
use crate::object::{Array, Own};
use crate::primitives::address::vector;
use crate::primitives::primitives;
use nix::ifaddrs::{InterfaceAddress, getifaddrs};
use nix::net::if_::InterfaceFlags;
use nix::sys::resource::{Resource, getrlimit};
use nix::sys::socket::SockaddrStorage;
use nix::sys::utsname::uname;
use nix::time::{ClockId, clock_gettime};
use std::fs;
use std::io;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The unit of `/proc/stat`.
const TICK_MILLISECONDS: u64 = 10;

const SINCE_BOOT: ClockId = std::cfg_select! {
    target_os = "linux" => ClockId::CLOCK_BOOTTIME,
    _ => ClockId::CLOCK_MONOTONIC,
};

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap_or_default()
}

/// The values of the lines `key: value`.
fn entries<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let pairs = text.lines().filter_map(|line| line.split_once(':'));
    pairs.filter(move |(name, _)| name.trim_end() == key).map(|(_, value)| value.trim())
}

fn memory(key: &str) -> u64 {
    let amount = |value: &str| value.strip_suffix(" kB")?.parse().ok();
    entries(&text("/proc/meminfo"), key).find_map(amount).unwrap_or(0) * 1024
}

/// What the process's control group allows and uses, in bytes.
#[derive(Debug, PartialEq)]
struct Allowance {
    /// `u64::MAX` if there is none.
    limit: u64,
    used: u64,
}

impl Allowance {
    fn current() -> Allowance {
        Allowance::read(&text("/proc/self/cgroup"), |path| {
            text(Path::new("/sys/fs/cgroup").join(path))
        })
    }

    fn read(groups: &str, file: impl Fn(PathBuf) -> String) -> Allowance {
        let from = |folder: &Path, names: [&str; 3]| {
            let [soft, hard, used] = names.map(|name| match file(folder.join(name)).trim() {
                "max" => u64::MAX,
                // The first version's word for no limit is the last page below 2^63.
                digits => digits.parse().map_or(0, |n: u64| if n >> 62 > 0 { u64::MAX } else { n }),
            });
            Allowance { limit: soft.min(hard), used }
        };
        if let Some(group) = groups.strip_prefix("0::/") {
            return from(
                group.trim_end().as_ref(),
                ["memory.high", "memory.max", "memory.current"],
            );
        }
        let names =
            ["memory.soft_limit_in_bytes", "memory.limit_in_bytes", "memory.usage_in_bytes"];
        let root = Path::new("memory");
        let group = groups.lines().find_map(|line| line.split_once(":memory:/"));
        let own = group.map(|(_, group)| from(&root.join(group), names));
        own.filter(|own| own.limit != 0).unwrap_or_else(|| from(root, names))
    }
}

fn processors() -> io::Result<Own<Array>> {
    let statistics = fs::read_to_string("/proc/stat").or_else(|_| fail(libc::ENOSYS))?;
    let details = text("/proc/cpuinfo");
    let mut models = entries(&details, "model name");
    let describe = |line: &str| {
        let (index, ticks) = line.strip_prefix("cpu")?.split_once(' ')?;
        let index: u32 = index.parse().ok()?;
        let ticks: Vec<u64> = ticks.split(' ').map_while(|ticks| ticks.parse().ok()).collect();
        let [user, nice, system, idle, _waiting, interrupts, ..] = ticks[..] else { return None };
        let times = [user, nice, system, idle, interrupts].map(|ticks| ticks * TICK_MILLISECONDS);
        let speed = text(format!("/sys/devices/system/cpu/cpu{index}/cpufreq/scaling_cur_freq"));
        let megahertz = speed.trim().parse().unwrap_or(0) / 1000;
        Some(record([models.next().unwrap_or("unknown").boxed(), record([], &times)], &[megahertz]))
    };
    Ok(statistics.lines().filter_map(describe).collect())
}

fn ip(address: SockaddrStorage) -> Option<IpAddr> {
    let v4 = address.as_sockaddr_in().map(|address| address.ip().into());
    v4.or_else(|| address.as_sockaddr_in6().map(|address| address.ip().into()))
}

fn interface(entry: &InterfaceAddress, all: &[InterfaceAddress]) -> Option<Own> {
    let (address, mask) = (ip(entry.address?)?, ip(entry.netmask?)?);
    // An alias such as `eth0:1` has the hardware of `eth0`.
    let device = entry.interface_name.split(':').next()?;
    let mut links = all.iter().filter(|other| other.interface_name == device);
    let hardware = links.find_map(|link| link.address?.as_link_addr()?.addr()).unwrap_or_default();
    let fields =
        [entry.interface_name.as_str().boxed(), vector(hardware), address.boxed(), mask.boxed()];
    Some(Own::ctor_with(0, fields, &[entry.flags.contains(InterfaceFlags::IFF_LOOPBACK).into()]))
}

primitives! {
    all [Feature(Net)];

    "lean_uv_os_gethostname" => fn host_name(release: &'static Release) -> Own {
        finish(release, uname().map(|names| os_text(names.nodename())))
    }

    "lean_uv_os_uname" => fn system_names(release: &'static Release) -> Own {
        finish(release, uname().map(|names| {
            let fields = [names.sysname(), names.release(), names.version(), names.machine()];
            Own::ctor(0, fields.map(|name| os_text(name).any()))
        }))
    }

    "lean_uv_uptime" => fn uptime(release: &'static Release) -> Own {
        finish(release, clock_gettime(SINCE_BOOT).map(|time| Duration::from(time).as_secs()))
    }

    "lean_uv_hrtime" => fn nanoseconds(release: &'static Release) -> Own {
        finish(release, clock_gettime(ClockId::CLOCK_MONOTONIC).map(|time| Duration::from(time).as_nanos() as u64))
    }

    "lean_uv_cpu_info" => fn cpu_info(release: &'static Release) -> Own {
        finish(release, processors())
    }

    "lean_uv_get_total_memory" => fn total_memory() -> Own {
        ok(memory("MemTotal"))
    }

    "lean_uv_get_free_memory" => fn free_memory() -> Own {
        ok(memory("MemAvailable"))
    }

    "lean_uv_get_constrained_memory" => fn memory_limit() -> Own {
        let resources = [Resource::RLIMIT_AS, Resource::RLIMIT_DATA].into_iter().flat_map(getrlimit);
        #[allow(clippy::useless_conversion, reason = "the type is narrower on some targets")]
        let limits = resources.filter(|&(soft, _)| soft != libc::RLIM_INFINITY).flat_map(|(soft, _)| u64::try_from(soft));
        ok(limits.chain([Allowance::current().limit]).filter(|&limit| limit != 0).min().unwrap_or(0))
    }

    "lean_uv_get_available_memory" => fn available_memory() -> Own {
        let Allowance { limit, used } = Allowance::current();
        let binds = (1..=memory("MemTotal")).contains(&limit);
        ok(if binds { limit.saturating_sub(used) } else { memory("MemAvailable") })
    }

    /// Lean documents that disabled interfaces are listed, but natively they are not.
    "lean_uv_interface_addresses" => fn interfaces(release: &'static Release) -> Own {
        release.attempt(|| {
            let all = getifaddrs().map_err(|_| code::invalid("failed to get interface addresses"))?;
            let working = InterfaceFlags::IFF_UP | InterfaceFlags::IFF_RUNNING;
            let all: Vec<_> = all.filter(|entry| entry.flags.contains(working)).collect();
            Ok(all.iter().filter_map(|entry| interface(entry, &all)).collect::<Own<Array>>())
        })
    }
}

#[test]
fn both_versions_of_control_groups_are_read() {
    let files = [
        ("app/memory.high", "max\n"),
        ("app/memory.max", "4096\n"),
        ("app/memory.current", "1000\n"),
        ("memory/job/memory.soft_limit_in_bytes", "2048\n"),
        ("memory/job/memory.limit_in_bytes", "8192\n"),
        ("memory/job/memory.usage_in_bytes", "7\n"),
        ("memory/memory.soft_limit_in_bytes", "9223372036854771712\n"),
        ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
    ];
    let file = |path: PathBuf| {
        files.iter().filter(|file| path == Path::new(file.0)).map(|file| file.1).collect()
    };
    for (groups, limit, used) in [
        ("0::/app\n", 4096, 1000),
        ("0::/unlisted\n", 0, 0),
        ("5:cpu:/other\n4:memory:/job\n0::/\n", 2048, 7),
        ("4:memory:/not/mounted\n", u64::MAX, 0),
    ] {
        assert_eq!(Allowance::read(groups, file), Allowance { limit, used }, "{groups}");
    }
}
