//! `IO.Process.Child`.
//!
//! Lean declares a child as its three streams, and generated code may free or reuse the object as
//! just that. So the process is recorded in `stdout`: in the handle if that is a pipe, and else in
//! the tagged scalar that stands for `()`, which no code looks at.

use super::primitives;
use crate::io::child::Process;
use crate::io::file::{Access, Handle};
use crate::io::{Boxed, Host, IoError, code, ok, variables};
use crate::object::{Array, Ext, Own, Ref, Str};
use std::process::{Command, Stdio};

/// The kind of an `IO.Process.SpawnArgs`.
pub enum SpawnArgs {}
/// The kind of an `IO.Process.Child`.
pub enum Child {}

fn process(child: Ref<'_, Child>) -> Process {
    // SAFETY: `spawn` made it so.
    unsafe {
        let stdout = child.any().field::<Ext<Handle>>(1);
        Process(if stdout.raw().is_tagged() { stdout.raw().untag() } else { stdout.get().label() })
    }
}

/// The command, and whether it is to lead a new session.
fn command(spawn: Ref<'_, SpawnArgs>) -> Result<(Command, bool), IoError> {
    let spawn = spawn.any();
    // SAFETY: the fields are `toStdioConfig`, `cmd`, `args`, `cwd` and `env`, and after those the
    // bytes `inheritEnv` and `setsid`.
    unsafe {
        let text = |value| code::without_nul(Ref::<Str>::as_str(value));
        let optional = |option| (Ref::tag(option) == 1).then(|| text(option.field(0))).transpose();
        let flag = |offset| spawn.raw().scalar::<u8>(5, offset) != 0;
        let stdio = |offset| match spawn.raw().field(0).scalar::<u8>(0, offset) {
            0 => Stdio::piped(),
            1 => Stdio::inherit(),
            _ => Stdio::null(),
        };
        let mut command = Command::new(text(spawn.field(1))?);
        command.stdin(stdio(0)).stdout(stdio(1)).stderr(stdio(2));
        for argument in spawn.field::<Array>(2).elements() {
            command.arg(text(argument.cast())?);
        }
        if let Some(dir) = optional(spawn.field(3))? {
            command.current_dir(dir);
        }
        for (name, value) in variables::changes() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        if !flag(0) {
            command.env_clear();
        }
        for entry in spawn.field::<Array>(4).elements() {
            let name = text(entry.field(0))?;
            // `setenv` passes over such names.
            if !name.is_empty() && !name.contains('=') {
                match optional(entry.field(1))? {
                    Some(value) => command.env(name, value),
                    None => command.env_remove(name),
                };
            }
        }
        Ok((command, flag(1)))
    }
}

primitives! {
    "lean_io_process_spawn" => fn spawn(host: &'static Host, arguments: Ref<'_, SpawnArgs>) -> Own {
        host.attempt(|| {
            let (mut command, leader) = command(arguments)?;
            let _ = crate::io::stdout::flush();
            let (Process(label), [input, output, error]) = Process::spawn(&mut command, leader)?;
            let end = |pipe: Option<_>, access, unit| {
                pipe.map_or(Own::tagged(unit), |pipe| Handle::labelled(pipe, access, label).boxed())
            };
            let output = end(output, Access::Read, label);
            Ok(Own::ctor(0, [end(input, Access::Write, 0), output, end(error, Access::Read, 0)]))
        })
    }

    "lean_io_process_child_wait" => fn wait(host: &'static Host, _config: Ref<'_>, child: Ref<'_, Child>) -> Own {
        host.result(process(child).wait())
    }

    "lean_io_process_child_try_wait" => fn try_wait(host: &'static Host, _config: Ref<'_>, child: Ref<'_, Child>) -> Own {
        host.result(process(child).try_wait())
    }

    "lean_io_process_child_kill" => fn kill(host: &'static Host, _config: Ref<'_>, child: Ref<'_, Child>) -> Own {
        host.result(process(child).kill())
    }

    "lean_io_process_child_pid" => fn id(_config: Ref<'_>, child: Ref<'_, Child>) -> u32 {
        process(child).id()
    }

    "lean_io_process_child_take_stdin" => fn take_stdin(_config: Ref<'_>, child: Own<Child>) -> Own {
        // SAFETY: a child has these fields.
        let [input, output, error] = unsafe { child.any().into_fields() };
        ok((input, Own::ctor(0, [Own::UNIT, output, error])))
    }
}
