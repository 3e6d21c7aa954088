//! The things in an interface that can be faulty or left out, and how messages name each.

use crate::interface::{Bound, ClassId, DefId, Effect, Instance, Interface, Ty, TyId};

/// How many parts of a type are shown in a name.
const SHOWN_PARTS: u32 = 64;

/// An entry of one of the lists of an [`Interface`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Item {
    Def(DefId),
    Class(ClassId),
    Function(usize),
    Instance(usize),
    Alias(usize),
    Extern(usize),
    Ty(TyId),
}

impl Interface {
    /// The Lean name of `item`, or the type of an instance. The interface need not be verified.
    pub(crate) fn name_of(&self, item: Item) -> String {
        match item {
            Item::Def(id) => self.defs[id.index()].name.text.clone(),
            Item::Class(id) => self.classes[id.index()].name.text.clone(),
            Item::Function(index) => self.functions[index].name.text.clone(),
            Item::Instance(index) => self.shown_bound(&self.instances[index].bound),
            Item::Alias(index) => self.aliases[index].name.text.clone(),
            Item::Extern(index) => self.externs[index].decl.clone(),
            Item::Ty(id) => self.shown(id, &mut { SHOWN_PARTS }),
        }
    }

    /// The types that `instance` is for, in Lean's syntax, and its premises: `List α [BEq α]`.
    pub fn subject_of(&self, instance: &Instance) -> String {
        let types = match instance.bound.args.as_slice() {
            [only] => self.shown(*only, &mut { SHOWN_PARTS }),
            several => self.applied("", several, &mut { SHOWN_PARTS }).trim_start().to_owned(),
        };
        let premises = instance.premises.iter().map(|it| format!(" [{}]", self.shown_bound(it)));
        types + &premises.collect::<String>()
    }

    fn shown_bound(&self, Bound { class, args }: &Bound) -> String {
        let class = self.classes.get(class.index()).map_or("…", |class| &class.name.text);
        self.applied(class, args, &mut { SHOWN_PARTS })
    }

    fn applied(&self, head: &str, args: &[TyId], budget: &mut u32) -> String {
        let args = args.iter().map(|&arg| match self.shown(arg, budget) {
            text if text.contains(' ') => format!(" ({text})"),
            text => format!(" {text}"),
        });
        head.to_owned() + &args.collect::<String>()
    }

    /// `id` in Lean's syntax, with `…` for the parts beyond `budget`.
    fn shown(&self, id: TyId, budget: &mut u32) -> String {
        let Some(ty) = self.types.get(id.index()).filter(|_| *budget > 0) else {
            return "…".to_owned();
        };
        *budget -= 1;
        match ty {
            Ty::Builtin(builtin) => format!("{builtin:?}"),
            Ty::Param(0) => "α".to_owned(),
            Ty::Param(index) => format!("α{index}"),
            Ty::Array(item) => self.applied("Array", &[*item], budget),
            Ty::List(item) => self.applied("List", &[*item], budget),
            Ty::Option(item) => self.applied("Option", &[*item], budget),
            Ty::Task(item) => self.applied("Task", &[*item], budget),
            Ty::Prod(first, second) => self.applied("Prod", &[*first, *second], budget),
            Ty::Except { error, ok } => self.applied("Except", &[*error, *ok], budget),
            Ty::Fn { params, effect, result } => {
                let params = params.iter().map(|&param| self.applied("", &[param], budget) + " →");
                let params: String = params.collect();
                let result = match *effect {
                    Effect::Pure => self.shown(*result, budget),
                    Effect::BaseIo => self.applied("BaseIO", &[*result], budget),
                    Effect::Io => self.applied("IO", &[*result], budget),
                    Effect::Eio(error) => self.applied("EIO", &[error, *result], budget),
                };
                format!("{params} {result}").trim_start().to_owned()
            }
            Ty::Named { def, args } => {
                let head = self.defs.get(def.index()).map_or("…", |def| &def.name.text);
                self.applied(head, args, budget)
            }
        }
    }
}
