//! Signatures, and the loops that stand for tail calls.
//!
//! Functions that tail-call one another share one Rust function: a loop over *registers*, which hold
//! the arguments, and a number that says whose turn it is. So they use constant stack in any build.

use super::{Item, Module, put, rust_type};
use crate::flow::{End, FnId, Function, Role, Value};
use lungo_ir::code::Type;

/// The runtime's `MAX_DIRECT_ARITY`: a closure of more arguments receives them in an array.
pub(super) const MAX_DIRECT_ARITY: usize = 12;

/// A register: a Rust type, and a position among the parameters of that type.
type Register = (Type, usize);

fn registers(function: &Function) -> Vec<Register> {
    let mut all: Vec<Register> = Vec::new();
    for &param in function.params() {
        let ty =
            if function.vars[param].is_scalar() { function.vars[param] } else { Type::TObject };
        all.push((ty, all.iter().rfind(|known| known.0 == ty).map_or(0, |known| known.1 + 1)));
    }
    all
}

fn register_name((ty, position): Register) -> String {
    format!("r{position}_{}", rust_type(ty).to_lowercase())
}

fn result_type(function: &Function) -> String {
    let types: Vec<_> = function.results.iter().map(|&ty| rust_type(ty)).collect();
    tuple(&types.join(", "), types.len())
}

/// So many items as one value.
pub(super) fn tuple(items: &str, count: usize) -> String {
    if count == 1 { items.to_owned() } else { format!("({items})") }
}

impl Module<'_> {
    pub(super) fn function(&mut self, id: FnId) {
        let function = &self.functions[id];
        let group = self.groups.of[id];
        let shares = self.groups.members[group].len() > 1;
        let loops = function.blocks.iter().any(|block| matches!(block.end, End::Become(..)));
        let (name, result) = (self.name(id), result_type(function));
        if loops && !shares {
            return self.looping(&name, group);
        }
        let params = function.params().iter();
        let mut params: Vec<_> =
            params.map(|&var| format!("x{var}: {}", rust_type(function.vars[var]))).collect();
        let mut prologue = String::new();
        if function.role == Role::Closure && params.len() > MAX_DIRECT_ARITY + 1 {
            let names: Vec<_> =
                function.params()[1..].iter().map(|var| format!("x{var}")).collect();
            prologue = format!("let [{}] = *args;\n", names.join(", "));
            params.splice(1.., [format!("args: *const [Obj; {}]", names.len())]);
        }
        let prefix = match function.role {
            Role::Entry => "#[inline] pub(super) ",
            _ if shares => "#[inline] ",
            _ => "",
        };
        self.excuse_parameters(params.len());
        put!(
            self.out,
            "{prefix}unsafe fn {name}({}) -> {result} {{ unsafe {{\n{prologue}",
            params.join(", ")
        );
        if shares {
            self.need(Item::Group(group));
            let own = registers(function);
            let args: Vec<_> = (self.group_registers(group).into_iter())
                .map(|register| match own.iter().position(|&mine| mine == register) {
                    Some(position) => Value::Var(function.params()[position]),
                    None => Value::filler(register.0),
                })
                .collect();
            let (args, turn) = (self.values(&args), self.turn(id));
            put!(self.out, "g{group}({turn}, {args})\n");
        } else {
            self.body(id);
        }
        self.out += "} }\n";
    }

    pub(super) fn group(&mut self, group: usize) {
        self.looping(&format!("g{group}"), group);
    }

    fn turn(&self, id: FnId) -> usize {
        self.groups.members[self.groups.of[id]].iter().take_while(|&&member| member != id).count()
    }

    fn group_registers(&self, group: usize) -> Vec<Register> {
        let mut all = Vec::new();
        for register in
            self.groups.members[group].iter().flat_map(|&id| registers(&self.functions[id]))
        {
            if !all.contains(&register) {
                all.push(register);
            }
        }
        all
    }

    /// Clippy counts parameters even in an expansion. An `allow` clashes with a user's `forbid`, so
    /// it goes only where the lint would fire.
    fn excuse_parameters(&mut self, count: usize) {
        if count > 7 {
            put!(self.out, "#[allow(clippy::too_many_arguments)] ");
        }
    }

    fn looping(&mut self, name: &str, group: usize) {
        let members = self.groups.members[group].clone();
        let shared = members.len() > 1;
        let mut params = if shared { "mut turn: u32, ".to_owned() } else { String::new() };
        for register in self.group_registers(group) {
            put!(params, "mut {}: {}, ", register_name(register), rust_type(register.0));
        }
        let result = result_type(&self.functions[members[0]]);
        self.excuse_parameters(self.group_registers(group).len() + usize::from(shared));
        put!(self.out, "unsafe fn {name}({params}) -> {result} {{ unsafe {{ 'again: loop {{\n");
        for (turn, &id) in members.iter().enumerate() {
            if shared {
                let open = if turn == 0 { "match turn { " } else { "" };
                let pattern =
                    if turn + 1 == members.len() { "_".to_owned() } else { turn.to_string() };
                put!(self.out, "{open}{pattern} => {{\n");
            }
            let function = &self.functions[id];
            let (vars, sources): (Vec<_>, Vec<_>) =
                (function.params().iter().zip(registers(function)))
                    .map(|(var, register)| (format!("x{var},"), register_name(register) + ","))
                    .unzip();
            put!(self.out, "let ({}) = ({});\n", vars.concat(), sources.concat());
            self.body(id);
            if shared {
                self.out += if turn + 1 == members.len() { "} }\n" } else { "}\n" };
            }
        }
        self.out += "} } }\n";
    }

    /// A tail call within the current function's group.
    pub(super) fn tail_call(&mut self, callee: FnId, args: &[Value]) {
        for (register, &arg) in registers(&self.functions[callee]).into_iter().zip(args) {
            let arg = self.value(arg);
            put!(self.out, "{} = {arg}; ", register_name(register));
        }
        if self.groups.members[self.groups.of[callee]].len() > 1 {
            put!(self.out, "turn = {}; ", self.turn(callee));
        }
        self.out += "continue 'again;\n";
    }
}
