//! Refuses an entry of `constructors` whose function could not be the only way to build its type.

use lungo_ir::interface::{DefId, Ty};
use lungo_ir::naming::Form;
use syn::{Error, Result};

use crate::model::Builder;
use crate::plan::attributes::{attributes, says};
use crate::plan::decide::Decisions;
use crate::plan::serde::arguments;

pub fn check(plan: &Decisions) -> Result<()> {
    let is_derived = |name: &&str| plan.options.derive_named(name).is_some();
    for entry in &plan.options.constructors {
        let (id, name, function) =
            (plan.merged.named_type(&entry.key)?, entry.key.value(), entry.value.value());
        if plan.boundary.form(id) == Form::Both {
            let message = format!(
                "`{name}` is under `handles`, or holds a type that is, so it cannot have a constructor\n\
                 help: remove one of the two, and pass large values in a `Kept`"
            );
            return Err(Error::new(entry.key.span(), message));
        }
        if is_derived(&"Deserialize")
            && plan.builders[&id].is_some_and(|it| !takes_fields(plan, id, it))
        {
            let message = format!(
                "`{function}` does not take the fields of `{name}`, so serde could not read what it writes\n\
                 help: name a function that takes them, in their order"
            );
            return Err(Error::new(entry.value.span(), message));
        }
        if let Some(derive) = ["Deserialize", "Arbitrary"].into_iter().find(is_derived)
            && let Some(holder) = generic_holder(plan, id)
        {
            let message = format!(
                "`{holder}` holds a `{name}` of its own type parameter, so it cannot derive `{derive}`\n\
                 help: give `{holder}` a function under `constructors` too, or leave it out"
            );
            return Err(Error::new(entry.key.span(), message));
        }
    }
    Ok(())
}

/// Whether `builder` takes the types of the fields of `id`, and none under the name of another.
fn takes_fields(plan: &Decisions, id: DefId, builder: Builder) -> bool {
    let (def, arguments) = (plan.def(id), arguments(plan, builder.function.0));
    let fields = Vec::from_iter(def.ctors[0].fields.iter().filter(|field| field.ty.is_some()));
    let params = &plan.function(builder.function.0).signature.params;
    let is_misplaced = |(place, (position, _)): (usize, &(usize, _))| {
        let name = &params[*position].name;
        name.is_some()
            && fields[place].name != *name
            && fields.iter().any(|field| field.name == *name)
    };
    arguments.iter().map(|(_, ty)| *ty).eq(def.field_types())
        && !arguments.iter().enumerate().any(is_misplaced)
}

/// A type whose derives would not know what the function for `id` asks of a type parameter.
fn generic_holder<'a>(plan: &Decisions<'a>, id: DefId) -> Option<&'a str> {
    let is_open = |ty: &Ty| {
        let mut args = ty.parts().into_iter();
        ty.def() == Some(id)
            && args.any(|arg| plan.interface.mentions(arg, &mut |ty| matches!(ty, Ty::Param(_))))
    };
    let derives = |def: &&DefId| {
        plan.is_own(**def)
            && plan.boundary.form(**def) != Form::Handle
            && !plan.builders.contains_key(def)
    };
    let defs = plan.selection.defs.iter().filter(derives).map(|def| plan.def(*def));
    let mut defs = defs
        .filter(|def| !says(plan.options, &attributes(plan, def.name.text.clone()), &["bound"]));
    let holder = defs
        .find(|def| def.field_types().any(|ty| plan.interface.mentions(ty, &mut |ty| is_open(ty))));
    holder.map(|def| def.name.text.as_str())
}
