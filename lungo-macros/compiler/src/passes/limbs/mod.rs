//! Holds a `Nat` that is bounded, but too wide to be tagged, in machine words. Such are the values of a `BitVec`
//! of 64 to 512 bits, of a `Fin` with a large modulus, and the products of narrower ones.
//!
//! The IR has lost those types, so the widths are guessed from the moduli. No result rests on a guess: a value of
//! `Type::Limbs` that does not fit is an object as before, and the runtime then calls the ordinary primitive.
//!
//! Callees are rewritten before their callers. If a function takes or returns limbs, its body moves to a new function
//! with that signature, its *twin*, which the callers that are rewritten later use.
//!
//! | File | Job |
//! |---|---|
//! | `nearby` | How wide the numbers are in the code around a function |
//! | `widths` | How wide each number is likely to be, and so which operations are on limbs |
//! | `plan` | Which variables, parameters and results are limbs |
//! | `rewrite` | The new body, with its conversions and its counting |

mod nearby;
mod plan;
mod rewrite;
mod widths;

use super::Context;
use crate::analysis::{loops, recursions};
use crate::limits::limbs as limits;
use crate::ssa::{FnId, Id, Origin, Program};
use plan::Plan;
use std::collections::HashMap;
use widths::Known;

/// The function to which a body has moved, with the width in bits of each parameter and result that is limbs.
#[derive(PartialEq)]
pub struct Twin {
    id: FnId,
    params: Vec<Option<u32>>,
    results: Vec<Option<u32>>,
}

/// A plan for a function that calls only its own twin, if the twin that it assumes is the one that it then needs.
fn settled(program: &Program, id: FnId, known: &mut Known) -> Option<Plan> {
    for _ in 0..limits::ROUNDS {
        let Some(plan) = Plan::new(program, id, known, true, false) else { break };
        let Some(twin) = plan.twin(program.functions.next()) else { break };
        if known.twins.get(&id) == Some(&twin) {
            return Some(plan);
        }
        known.twins.insert(id, twin);
    }
    known.twins.remove(&id);
    None
}

pub fn run(program: &mut Program, context: &mut Context) {
    let reachable = program.reachable();
    // A number that comes out of limbs is a new object.
    if program.sees_addresses {
        return;
    }
    let is_stressed = context.stress.is_some_and(|seed| seed % 2 == 1);
    let narrow = if is_stressed { limits::STRESSED_NARROW } else { limits::NARROW };
    let (order, groups) = (recursions(&program.functions), loops(&program.functions));
    let (nearby, data) =
        (nearby::widths(program, &reachable, &order, narrow), program.data.clone());
    let mut known = Known { narrow, data, nearby: None, passed: Vec::new(), twins: HashMap::new() };
    let passed = nearby::passed(program, &nearby, &order, &mut known);
    for members in &order.members {
        let mut twins = Vec::new();
        for id in members.iter().map(|&index| FnId::new(index)) {
            let source = &program.functions[id];
            if reachable.binary_search(&id).is_err()
                || source.size() > context.limit(limits::SOURCE)
                || !context.begin(id, source)
            {
                continue;
            }
            (known.nearby, known.passed) = (nearby[id], passed[id].clone());
            let recurs = source.callees().any(|it| order.of[it.index()] == order.of[id.index()]);
            let is_alone = groups.members[groups.of[id.index()]].len() == 1;
            let settled = (recurs && members.len() == 1).then(|| settled(program, id, &mut known));
            let Some(plan) =
                settled.flatten().or_else(|| Plan::new(program, id, &known, is_alone, recurs))
            else {
                continue;
            };
            let twin = plan.twin(program.functions.next());
            let body = rewrite::body(program, id, &plan, &known, twin.as_ref());
            let Some(twin) = twin else {
                program.functions[id] = body;
                continue;
            };
            let origin = Origin::with_fixed(id, twin.params.iter().map(|_| None));
            context.witness.origins.insert(twin.id, origin);
            context.witness.starters.push(id);
            program.functions[id] = rewrite::starter(source, &body, twin.id);
            program.functions.push(body);
            twins.push((id, twin));
        }
        known.twins.extend(twins);
    }
}
