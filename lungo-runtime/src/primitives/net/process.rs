//! What `Std.Internal.UV.System` says of this process.

use super::{fail, finish, record, workers};
use crate::io::{Boxed, Release, IoError, code, ok, os_text};
use crate::platform::{lock, unix};
use crate::object::{Bytes, Own, Ref, Str};
use crate::primitives::primitives;
use crate::platform::process::fill_random;
use nix::errno::Errno;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use std::env;
use std::ffi::OsString;
use std::sync::Mutex;

/// Natively the title overwrites the process's arguments, but here those belong to the host.
static TITLE: Mutex<Option<OsString>> = Mutex::new(None);

primitives! {
    all [Feature(Net)];

    "lean_uv_get_process_title" => fn title() -> Own {
        ok(os_text(lock(&TITLE).get_or_insert_with(|| env::args_os().next().unwrap_or_default())))
    }

    "lean_uv_set_process_title" => fn set_title(release: &'static Release, title: Ref<'_, Str>) -> Own {
        release.result(code::without_nul(title.as_str()).map(|title| *lock(&TITLE) = Some(title.into())))
    }

    "lean_uv_os_getpid" => fn id() -> Own {
        ok(u64::from(std::process::id()))
    }

    "lean_uv_os_getppid" => fn parent_id() -> Own {
        ok(u64::from(std::os::unix::process::parent_id()))
    }

    "lean_uv_exepath" => fn executable(release: &'static Release) -> Own {
        finish(release, env::current_exe().map(os_text))
    }

    "lean_uv_cwd" => fn folder(release: &'static Release) -> Own {
        finish(release, env::current_dir().map(os_text))
    }

    "lean_uv_chdir" => fn enter(release: &'static Release, path: Ref<'_, Str>) -> Own {
        release.attempt(|| {
            let path = code::without_nul(path.as_str())?;
            env::set_current_dir(path).map_err(|error| IoError::uv(error).at(path))
        })
    }

    "lean_uv_os_getpriority" => fn priority(release: &'static Release, process: u64) -> Own {
        finish(release, unix::priority(process).map(|priority| i64::from(priority) as u64))
    }

    "lean_uv_os_setpriority" => fn set_priority(release: &'static Release, process: u64, priority: i64) -> Own {
        finish(release, match priority {
            -20..=19 => unix::set_priority(process, priority as i32),
            _ => Err(Errno::EINVAL),
        })
    }

    "lean_uv_getrusage" => fn usage(release: &'static Release) -> Own {
        finish(release, getrusage(UsageWho::RUSAGE_SELF).map(|usage| {
            let times = [usage.user_time(), usage.system_time()].map(|time| time.num_milliseconds() as u64);
            let raw = usage.as_ref();
            let kilobytes = raw.ru_maxrss / if cfg!(target_vendor = "apple") { 1024 } else { 1 };
            let counts = [
                kilobytes, raw.ru_ixrss, raw.ru_idrss, raw.ru_isrss, raw.ru_minflt, raw.ru_majflt, raw.ru_nswap,
                raw.ru_inblock, raw.ru_oublock, raw.ru_msgsnd, raw.ru_msgrcv, raw.ru_nsignals, raw.ru_nvcsw,
                raw.ru_nivcsw,
            ];
            record([], &[&times[..], &counts.map(|count| count as u64)].concat())
        }))
    }

    "lean_uv_random" => fn random(release: &'static Release, size: u64) -> Own {
        if i32::try_from(size).is_err() {
            return finish(release, fail::<()>(libc::E2BIG));
        }
        workers::promise(release, move || {
            let mut bytes = vec![0; size as usize];
            fill_random(&mut bytes).map_err(IoError::uv)?;
            Ok(Own::<Bytes>::from_slice(&bytes).boxed())
        })
    }
}
