//! Environment variables, users and groups, and the folders that they name.

use super::{fail, finish, record};
use crate::io::{Boxed, Release, IoError, code, lossy, ok, os_text, variables};
use crate::object::{Array, Own, Ref, Str};
use crate::primitives::primitives;
use nix::unistd::{Gid, Group, Uid, User};
use std::io;

fn change(release: &Release, name: &str, value: Option<&str>) -> Own {
    release.attempt(|| {
        let (name, value) = (code::without_nul(name)?, value.map(code::without_nul).transpose()?);
        if name.is_empty() || name.contains('=') {
            return fail(libc::EINVAL).map_err(IoError::uv);
        }
        variables::set(name, value);
        Ok(())
    })
}

fn current_user() -> io::Result<User> {
    User::from_uid(Uid::effective())?.map_or_else(|| fail(libc::ENOENT), Ok)
}

primitives! {
    all [Feature(Net)];

    "lean_uv_os_getenv" => fn get(name: Ref<'_, Str>) -> Own {
        ok(variables::get(name.as_str()).map(os_text))
    }

    "lean_uv_os_setenv" => fn set(release: &'static Release, name: Ref<'_, Str>, value: Ref<'_, Str>) -> Own {
        change(release, name.as_str(), Some(value.as_str()))
    }

    "lean_uv_os_unsetenv" => fn unset(release: &'static Release, name: Ref<'_, Str>) -> Own {
        change(release, name.as_str(), None)
    }

    "lean_uv_os_environ" => fn all() -> Own {
        let pairs = variables::all().into_iter().map(|(name, value)| (os_text(name), os_text(value)).boxed());
        ok(pairs.collect::<Own<Array>>())
    }

    "lean_uv_os_homedir" => fn home(release: &'static Release) -> Own {
        let recorded = || current_user().map(|user| user.dir.into_os_string());
        finish(release, variables::get("HOME").map_or_else(recorded, Ok).map(os_text))
    }

    "lean_uv_os_tmpdir" => fn temporary_folder() -> Own {
        let folder = variables::temporary_folder().unwrap_or_else(|| "/tmp".into());
        let bytes = folder.as_encoded_bytes();
        ok(lossy(bytes.strip_suffix(b"/").filter(|rest| !rest.is_empty()).unwrap_or(bytes)))
    }

    "lean_uv_os_get_passwd" => fn user(release: &'static Release) -> Own {
        finish(release, current_user().map(|user| {
            let [uid, gid] = [user.uid.as_raw(), user.gid.as_raw()].map(|id| Some(u64::from(id)).boxed());
            let [shell, home] = [user.shell, user.dir].map(|path| Some(os_text(path)).boxed());
            Own::ctor(0, [user.name.as_str().boxed(), uid, gid, shell, home])
        }))
    }

    /// As natively, the high half of `id` is ignored.
    "lean_uv_os_get_group" => fn group(release: &'static Release, id: u64) -> Own {
        let describe = |group: Group| {
            let members: Own<Array> = group.mem.iter().map(|name| name.as_str().boxed()).collect();
            record([group.name.as_str().boxed(), members.any()], &[group.gid.as_raw().into()])
        };
        finish(release, Group::from_gid(Gid::from_raw(id as u32)).map(|group| group.map(describe)))
    }
}
