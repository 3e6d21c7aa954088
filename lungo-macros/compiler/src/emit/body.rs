//! The control flow of one function.

use super::counting::Counting;
use super::function::tuple;
use super::layout::Layout;
use super::{Module, put};
use crate::flow::{End, FnId, Function, Label, Switch, Value};
use lungo_ir::code::Type;

struct Body<'a> {
    id: FnId,
    function: &'a Function,
    layout: Layout,
    counting: Counting,
}

impl Module<'_> {
    /// Statements that never complete: they return, or continue the function's loop.
    pub(super) fn body(&mut self, id: FnId) {
        let function = &self.functions[id];
        let body =
            Body { id, function, layout: Layout::new(function), counting: Counting::new(function) };
        // One `let` for all: rustc nests a scope for each, and thousands overflow its stack.
        let blocks = body.layout.order.iter().map(|&label| (label, &function.blocks[label]));
        let vars = blocks.flat_map(|(label, block)| {
            let params = if label == 0 { &[][..] } else { &block.params };
            params.iter().chain(block.insts.iter().flat_map(|inst| &inst.outs))
        });
        if !body.layout.dispatched {
            let names: String = vars.map(|var| format!("x{var},")).collect();
            if !names.is_empty() {
                put!(self.out, "let ({names});\n");
            }
            return self.blocks(&body, 0, false);
        }
        let (names, fillers): (String, Vec<_>) =
            vars.map(|&var| (format!("mut x{var},"), Value::filler(function.vars[var]))).unzip();
        let fillers = self.values(&fillers);
        put!(
            self.out,
            "let (mut next, {names}) = (0, {fillers});\n'dispatch: loop {{ match next {{\n"
        );
        for &label in body
            .layout
            .order
            .iter()
            .rev()
            .filter(|&&label| label == 0 || body.layout.is_merge[label])
        {
            put!(
                self.out,
                "{} => {{\n",
                if label == 0 { "_".to_owned() } else { label.to_string() }
            );
            self.blocks(&body, label, false);
            self.out += "}\n";
        }
        self.out += "} }\n";
    }

    /// The block `start` and all that it dominates. `checked`: the stack has been checked already.
    fn blocks(&mut self, body: &Body, start: Label, mut checked: bool) {
        // The merges to write once the present block is done, the nearest last.
        let mut later: Vec<(Label, bool)> = Vec::new();
        let mut next = Some(start);
        while let Some(label) = next {
            let block = &body.function.blocks[label];
            for inst in &block.insts {
                if !checked && self.depth.recurs(body.id, &inst.op) {
                    self.out += "stack::check();\n";
                    checked = true;
                }
                self.inst(inst, &body.counting);
            }
            for &merge in body.layout.merges[label].iter().rev().filter(|_| !body.layout.dispatched)
            {
                put!(self.out, "'b{merge}: {{\n");
                later.push((merge, checked));
            }
            next = self.end(body, &block.end, checked).or_else(|| {
                let merge;
                (merge, checked) = later.pop()?;
                self.out += "}\n";
                Some(merge)
            });
        }
    }

    /// Writes a terminator. Gives the block that control falls into, if any.
    fn end(&mut self, body: &Body, end: &End, checked: bool) -> Option<Label> {
        match end {
            End::Jump(target, args) => {
                for (param, &arg) in body.function.blocks[*target].params.iter().zip(args) {
                    let arg = self.value(arg);
                    put!(self.out, "x{param} = {arg}; ");
                }
                match (body.layout.is_merge[*target], body.layout.dispatched) {
                    (false, _) => return Some(*target),
                    (true, false) => put!(self.out, "break 'b{target};\n"),
                    (true, true) => put!(self.out, "next = {target}; continue 'dispatch;\n"),
                }
            }
            End::Switch(switch) => {
                let (subject, mut arms) = self.patterns(body, switch);
                let largest = body.layout.largest(end);
                if let Some(last) = arms.last_mut() {
                    last.0 = "_".to_owned();
                }
                put!(self.out, "match {subject} {{\n");
                for (pattern, arm) in arms {
                    put!(self.out, "{pattern} => {{\n");
                    if Some(arm) != largest {
                        self.blocks(body, arm, checked);
                    }
                    self.out += "}\n";
                }
                self.out += "}\n";
                return largest;
            }
            End::Return(values) => {
                let value = tuple(&self.values(values), values.len());
                put!(self.out, "return {value};\n");
            }
            End::Become(callee, args) => self.tail_call(*callee, args),
            End::Unreachable => self.out += "unreachable();\n",
        }
        None
    }

    /// What to match on, reading no more than tells the arms apart, and each arm's pattern.
    /// The last arm takes all other values.
    fn patterns(&mut self, body: &Body, switch: &Switch) -> (String, Vec<(String, Label)>) {
        let (on, ty) = (self.value(switch.on), body.function.type_of(switch.on));
        let mut arms = switch.arms.clone();
        arms.sort_by_key(|arm| !arm.0.is_fieldless());
        let with_fields = arms.iter().filter(|arm| !arm.0.is_fieldless()).count();
        let exhaustive = switch.default.is_none();
        let (subject, tagged) = if ty.is_scalar() {
            (on, false)
        } else if exhaustive && with_fields == 1 && arms.len() == 2 {
            let arms = arms.iter().map(|arm| ("true".to_owned(), arm.1));
            return (format!("{on}.is_tagged()"), arms.collect());
        } else if with_fields <= usize::from(exhaustive) {
            (format!("{on}.bits()"), true)
        } else if with_fields == arms.len() && (exhaustive || ty == Type::Object) {
            (format!("{on}.object_tag()"), false)
        } else {
            (format!("{on}.tag()"), false)
        };
        let pattern = |tag: u32| if tagged { 2 * tag + 1 } else { tag }.to_string();
        let arms = arms.iter().map(|&(ctor, arm)| (pattern(ctor.tag), arm));
        (subject, arms.chain(switch.default.map(|arm| (String::new(), arm))).collect())
    }
}
