//! The function being written: releasing virtual objects, branching on their case, and allocating them late.

use super::heap::{Binding, Heap, Made, Memory, Node, Object, ObjectId};
use super::immortal::Immortal;
use super::shape::{Layout, Origin, Rest, Shape};
use crate::limits::unpack as limits;
use crate::primitive::Kind;
use crate::ssa::{
    Atom, End, FnId, Function, Label, Op, Program, Switch, Type, Var, fieldless, release_order,
};
use std::cell::Cell;
use std::collections::HashMap;
use std::rc::Rc;

/// The end of a path: a block of the output that has no terminator yet, and what is virtual there.
#[derive(Clone)]
pub struct Path {
    pub at: Label,
    pub heap: Heap,
}

pub struct Writer<'a> {
    pub program: &'a Program,
    /// Whether a real object may be passed in parts. Its receiver may then allocate a copy of it.
    pub copies: bool,
    pub out: Function,
    /// The path that is being written.
    pub path: Path,
    objects: u32,
    /// How many virtual objects have been allocated after all.
    allocations: usize,
    /// Where those came from, since [`Writer::take_wasted`].
    wasted: Vec<Origin>,
    /// The variables of the output that are constants.
    constants: HashMap<Var, FnId>,
    /// The work since [`Writer::take_work`].
    work: Cell<usize>,
}

impl<'a> Writer<'a> {
    pub fn new(program: &'a Program, copies: bool, out: Function) -> Self {
        let path = Path { at: Label::ENTRY, heap: Heap::default() };
        Writer {
            program,
            copies,
            out,
            path,
            objects: 0,
            allocations: 0,
            wasted: Vec::new(),
            constants: HashMap::new(),
            work: Cell::new(0),
        }
    }

    pub fn spend(&self, work: usize) {
        self.work.set(self.work.get().saturating_add(work));
    }

    pub fn take_work(&self) -> usize {
        self.work.take()
    }

    /// A path that starts at `at`, with the virtual objects of the present one.
    pub fn fork(&self, at: Label) -> Path {
        self.spend(1 + self.path.heap.len());
        Path { at, heap: self.path.heap.clone() }
    }

    pub fn run(&mut self, op: Op, args: Vec<Atom>) {
        self.spend(1);
        self.out.run(self.path.at, op, args);
    }

    pub fn compute(&mut self, op: Op, args: Vec<Atom>, types: &[Type]) -> Vec<Atom> {
        self.spend(1);
        if let Op::Constant(id) = op {
            self.constants.insert(self.out.vars.next(), id);
        }
        self.out.compute_all(self.path.at, op, args, types)
    }

    pub fn end(&mut self, end: End) {
        self.out.blocks[self.path.at].end = end;
    }

    /// A new block with parameters of these types.
    pub fn join(&mut self, types: &[Type]) -> (Label, Vec<Atom>) {
        let join = self.out.new_block();
        (join, types.iter().map(|&ty| self.out.new_block_param(join, ty)).collect())
    }

    /// Runs `work` at the end of another path.
    pub fn on<T>(&mut self, path: &mut Path, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.path, path);
        let result = work(self);
        std::mem::swap(&mut self.path, path);
        result
    }

    pub fn node(&self, binding: Binding) -> Node {
        self.path.heap.node(binding)
    }

    pub fn add(&mut self, count: u32, node: Node) -> Binding {
        self.objects += 1;
        self.path.heap.insert(ObjectId(self.objects), Object { count, node })
    }

    /// What is known of `atom`. Without `copies`, nothing is known of what may have an address.
    pub fn immortal(&self, atom: Atom) -> Option<Immortal> {
        let has_address = !self.program.data.is_small_box(atom);
        match atom {
            Atom::Var(_) | Atom::Static(_) if has_address && !self.copies => None,
            Atom::Var(var) => self.constants.get(&var).copied().map(Immortal::Constant),
            _ => Some(Immortal::Atom(atom)),
        }
    }

    pub fn load(&mut self, immortal: Immortal) -> Atom {
        match immortal {
            Immortal::Atom(atom) => atom,
            Immortal::Constant(id) => {
                self.compute(Op::Constant(id), Vec::new(), &self.program.functions[id].results)[0]
            }
        }
    }

    /// How many virtual objects have been allocated. Callers compare it to notice that objects are no longer virtual.
    pub fn allocations(&self) -> usize {
        self.allocations
    }

    /// The places whose passing in parts has lately turned out to save nothing.
    pub fn take_wasted(&mut self) -> Vec<Origin> {
        std::mem::take(&mut self.wasted)
    }

    /// Forgets a virtual object or token, and frees the memory that it would have reused.
    pub fn discard(&mut self, binding: Binding) {
        let token = match self.node(binding) {
            Node::Made(made) => made.memory.token,
            Node::Token(memory) => memory.token,
            _ => None,
        };
        if let Some((token, _)) = token {
            self.run(Op::Del, vec![token]);
        }
        self.path.heap.remove(binding);
    }

    /// Adds references to `binding`, if that is virtual and can count them.
    pub fn retain_virtual(&mut self, binding: Binding, count: u32) -> Option<()> {
        let object = self.path.heap.virtual_object(binding)?;
        object.count = object.count.checked_add(count).filter(|&count| count < limits::COUNT)?;
        Some(())
    }

    /// Adds a reference.
    pub fn retain(&mut self, binding: Binding) {
        if !matches!(self.node(binding), Node::Tagged(_))
            && self.retain_virtual(binding, 1).is_none()
        {
            let real = self.materialize(binding);
            self.run(Op::INC, vec![real]);
        }
    }

    /// Trades a reference to `binding` for one to an equal value, in which no virtual structure is shared,
    /// down to `depth`.
    ///
    /// The copies share their arrays. An update of those copies them, as it would through a shared structure.
    pub fn unshared(&mut self, mut binding: Binding, depth: usize) -> Binding {
        let (Node::Made(made), Some(depth)) = (self.node(binding), depth.checked_sub(1)) else {
            return binding;
        };
        if !matches!(made.layout, Layout::Ctor(ctor, _) if ctor.tag == 0) {
            return binding;
        }
        let mut made = Made::clone(&made);
        if self.path.heap.virtual_object(binding).is_some_and(|object| object.count > 1) {
            made.fields.iter().for_each(|&field| self.retain(field));
            self.release(binding);
            made.memory.token = None;
            binding = self.add(1, Node::Made(Rc::new(made.clone())));
        }
        self.spend(made.fields.len());
        made.fields.iter_mut().for_each(|field| *field = self.unshared(*field, depth));
        self.path.heap.set_node(binding, Node::Made(Rc::new(made)));
        binding
    }

    /// Releases a reference.
    pub fn release(&mut self, binding: Binding) {
        if let Some(object) =
            self.path.heap.virtual_object(binding).filter(|object| object.count > 1)
        {
            object.count -= 1;
            return;
        }
        match self.node(binding) {
            Node::Real(atom) => return self.run(Op::DEC, vec![atom]),
            Node::Tagged(_) => return,
            Node::Made(made) => self.release_fields(&made, &[]),
            Node::Packed(..) => {
                self.each_case(binding, &[], &|this| {
                    this.release(binding);
                    Vec::new()
                });
            }
            Node::Token(_) => {}
        }
        self.discard(binding);
    }

    /// Releases the fields of `made` that are not `taken`.
    pub fn release_fields(&mut self, made: &Made, taken: &[u32]) {
        let count = made.fields.len() as u32;
        let order: Vec<_> = match made.layout {
            Layout::Array(_) => (0..count).rev().collect(),
            _ => release_order(count).collect(),
        };
        for index in order.into_iter().filter(|it| !taken.contains(it)) {
            self.release(made.fields[index as usize]);
        }
    }

    /// The value itself, allocated if it was virtual.
    pub fn materialize(&mut self, binding: Binding) -> Atom {
        let atom = match self.node(binding) {
            Node::Real(atom) | Node::Tagged(atom) => return atom,
            Node::Made(made) => self.allocate(binding, &made),
            Node::Packed(..) => self
                .each_case(binding, &[Type::TObject], &|this| vec![this.materialize(binding)])[0],
            // Its memory may have another tag than Lean expects, so it is not offered for reuse.
            Node::Token(memory) => {
                memory.token.into_iter().for_each(|(token, _)| self.run(Op::Del, vec![token]));
                Atom::UNIT
            }
        };
        self.path.heap.set_node(binding, Node::Real(atom));
        self.allocations += 1;
        atom
    }

    fn allocate(&mut self, binding: Binding, made: &Made) -> Atom {
        self.wasted.extend(&made.memory.origins);
        let mut args: Vec<_> = made.fields.iter().map(|&field| self.materialize(field)).collect();
        let object = match made.layout {
            Layout::Boxed(ty) => {
                self.compute(Op::Box(ty), made.scalars.clone(), &[Type::TObject])[0]
            }
            Layout::Array(_) => self.compute(Op::Array, args, &[Type::Object])[0],
            Layout::Ctor(ctor, ref slots) => {
                let op = made.memory.token.map_or(Op::Alloc(ctor), |(token, update_tag)| {
                    args.insert(0, token);
                    Op::Reuse { ctor, update_tag, kept: Vec::new() }
                });
                let object = self.compute(op, args, &[Type::Object])[0];
                for (&slot, &scalar) in slots.iter().zip(&made.scalars) {
                    self.run(Op::SetScalar(slot), vec![object, scalar]);
                }
                object
            }
        };
        self.catch_up(binding, object);
        object
    }

    /// Gives `real`, which has one reference, the count that the virtual `binding` has.
    fn catch_up(&mut self, binding: Binding, real: Atom) {
        if let Some(extra @ 1..) =
            self.path.heap.virtual_object(binding).map(|object| object.count - 1)
        {
            self.run(Op::Inc(extra, Kind::Any), vec![real]);
        }
    }

    /// An object that arrived in parts.
    pub fn receive(&mut self, shape: &Shape, atoms: &[Atom], count: u32) -> Binding {
        let node = match shape.cases() {
            _ if shape.is_whole() => return Binding::Plain(atoms[0]),
            1 => self.case(shape, 0, atoms),
            _ => Node::Packed(Rc::new(shape.clone()), atoms.to_vec()),
        };
        self.add(count, node)
    }

    /// What a packed object is, given its case.
    fn case(&mut self, shape: &Shape, case: usize, packed: &[Atom]) -> Node {
        let mut atoms = shape.unpack(case, packed);
        let Some(variant) = shape.variants.get(case) else {
            return if shape.rest == Rest::Tagged {
                Node::Tagged(atoms[0])
            } else {
                Node::Real(atoms[0])
            };
        };
        let fields = variant.fields.iter().map(|field| {
            let own: Vec<_> = atoms.drain(..field.types().len()).collect();
            self.receive(field, &own, 1)
        });
        let (fields, memory) =
            (fields.collect(), Memory { token: None, origins: variant.origins.clone() });
        Node::Made(Rc::new(Made {
            layout: variant.layout.clone(),
            fields,
            scalars: atoms,
            memory,
            height: limits::DEPTH,
        }))
    }

    /// Branches on the case of a packed object, and calls `visit` on each path.
    pub fn split(&mut self, binding: Binding, visit: &mut dyn FnMut(&mut Self)) {
        let Node::Packed(shape, atoms) = self.node(binding) else { return visit(self) };
        let arms: Vec<_> =
            (0..shape.cases() as u32).map(|case| (fieldless(case), self.out.new_block())).collect();
        self.end(End::Switch(Switch { on: atoms[0], arms: arms.clone(), default: None }));
        for (case, (_, at)) in arms.into_iter().enumerate() {
            self.on(&mut self.fork(at), |this| {
                let node = this.case(&shape, case, &atoms);
                if let Node::Real(real) = node {
                    this.catch_up(binding, real);
                }
                this.path.heap.set_node(binding, node);
                visit(this);
            });
        }
    }

    /// [`Writer::split`], after which the paths meet. `visit` may change only that object.
    pub fn each_case(
        &mut self,
        binding: Binding,
        types: &[Type],
        visit: &dyn Fn(&mut Self) -> Vec<Atom>,
    ) -> Vec<Atom> {
        let (join, results) = self.join(types);
        self.split(binding, &mut |this| {
            let atoms = visit(this);
            this.end(End::Jump(join, atoms));
        });
        self.path.at = join;
        results
    }
}
