//! How much of a description, a body and a memory Mecatl keeps.

use crate::agent::{Definition, Role};
use crate::harness::kit::cap::{Cap, Unit};
use crate::text::Untrusted;

/// The cap on a definition's description.
pub(super) const DESCRIPTION: Cap = bytes(2000);
/// The cap on a definition's body.
pub(super) const BODY: Cap = bytes(32_768);
/// The cap on an agent's memory.
pub(super) const MEMORY: Cap = bytes(8192);

const fn bytes(limit: usize) -> Cap {
    Cap {
        limit,
        unit: Unit::Bytes,
        has_ellipsis: true,
    }
}

/// Cuts a description that is too long, and remarks on it.
pub(super) fn cut_description(definition: &mut Definition) {
    let description = &definition.description;
    // Masking is slow, so it is done only for a text that has to be cut.
    if description.raw().len() <= DESCRIPTION.limit {
        return;
    }
    let kept = DESCRIPTION.apply(description.raw(), &description.masked());
    definition.description = Untrusted::prose(kept.text);

    let line = definition.line_of(Role::Description);
    let remark = DESCRIPTION
        .remark(line, "description", "the description is too long")
        .fix("shorten it; examples can go in the body");
    definition.remarks.push(remark);
}

/// Remarks on a body that is too long. `bytes` is its length as Mecatl measures it.
///
/// The body itself is cut only when a prompt is built.
pub(super) fn check_body(definition: &mut Definition, bytes: usize) {
    if bytes <= BODY.limit {
        return;
    }
    let line = definition.body.position(BODY.limit).line;
    let remark = BODY
        .remark(line, "", "the instructions are too long")
        .fix("shorten them, or move detail into a skill");
    definition.remarks.push(remark);
}
