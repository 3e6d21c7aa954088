//! `IO.Process.Child`.
//!
//! Lean declares a child as its three streams, and generated code may free or reuse the object as
//! just that. So the process is recorded in `stdout`: in the handle if that is a pipe, and else in
//! the tagged scalar that stands for `()`, which no code looks at.

use super::primitives;
use crate::io::child::Process;
use crate::io::file::{Access, Handle};
use crate::io::{Boxed, IoError, Release, code, ok, variables};
use crate::object::kind::{Child, SpawnArgs};
use crate::object::{Own, Ref, Str};
use crate::platform::console;
use std::process::{Command, Stdio};

fn process(child: Ref<'_, Child>) -> Process {
    let stdout = child.stdout();
    Process(stdout.downcast::<Handle>().map_or(stdout.raw().untag(), |pipe| pipe.get().label()))
}

fn text(value: Ref<'_, Str>) -> Result<&str, IoError> {
    code::without_nul(value.as_str())
}

/// The constructors of `IO.Process.Stdio`.
fn stdio(choice: u8) -> Stdio {
    match choice {
        0 => Stdio::piped(),
        1 => Stdio::inherit(),
        _ => Stdio::null(),
    }
}

fn command(spawn: Ref<'_, SpawnArgs>) -> Result<Command, IoError> {
    let (mut command, streams) = (Command::new(text(spawn.program())?), spawn.stdio());
    command.stdin(stdio(streams.stdin())).stdout(stdio(streams.stdout())).stderr(stdio(streams.stderr()));
    for &argument in spawn.args().elements() {
        command.arg(text(argument)?);
    }
    if let Some(folder) = spawn.folder().some() {
        command.current_dir(text(folder)?);
    }
    for (name, value) in variables::changes() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if spawn.inherits() == 0 {
        command.env_clear();
    }
    for (name, value) in spawn.variables().elements().iter().map(|entry| entry.both()) {
        let name = text(name)?;
        // `setenv` passes over such names.
        if !name.is_empty() && !name.contains('=') {
            match value.some() {
                Some(value) => command.env(name, text(value)?),
                None => command.env_remove(name),
            };
        }
    }
    Ok(command)
}

primitives! {
    all [Feature(Std)];

    "lean_io_process_spawn" => fn spawn(release: &'static Release, arguments: Ref<'_, SpawnArgs>) -> Own {
        release.attempt(|| {
            let (mut command, leader) = (command(arguments)?, arguments.leads() != 0);
            let _ = console::flush();
            let (Process(label), [input, output, error]) = Process::spawn(&mut command, leader)?;
            let end = |pipe: Option<_>, access, unit| {
                pipe.map_or(Own::tagged(unit), |pipe| Handle::labelled(pipe, access, label).boxed())
            };
            let output = end(output, Access::Read, label);
            Ok(Own::ctor(0, [end(input, Access::Write, 0), output, end(error, Access::Read, 0)]))
        })
    }

    "lean_io_process_child_wait" => fn wait(release: &'static Release, _config: Ref<'_>, child: Ref<'_, Child>) -> Own {
        release.result(process(child).wait())
    }

    "lean_io_process_child_try_wait" => fn try_wait(release: &'static Release, _config: Ref<'_>, child: Ref<'_, Child>) -> Own {
        release.result(process(child).try_wait())
    }

    "lean_io_process_child_kill" => fn kill(release: &'static Release, _config: Ref<'_>, child: Ref<'_, Child>) -> Own {
        release.result(process(child).kill())
    }

    "lean_io_process_child_pid" => fn id(_config: Ref<'_>, child: Ref<'_, Child>) -> u32 {
        process(child).id()
    }

    "lean_io_process_child_take_stdin" => fn take_stdin(_config: Ref<'_>, child: Own<Child>) -> Own {
        let child = child.lend();
        let [input, output, error] = [child.stdin(), child.stdout(), child.stderr()].map(Ref::to_own);
        ok((input, Own::ctor(0, [Own::UNIT, output, error])))
    }
}
