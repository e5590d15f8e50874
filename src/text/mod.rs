//! Text that muster did not write, and the only ways that it gets out: masked and escaped.

mod diff;
mod english;
pub(crate) mod hidden;
mod position;
mod safe;
mod scan;
pub(crate) mod secret;
mod suggest;
mod untrusted;
pub(crate) mod wildcard;
mod window;

pub(crate) use diff::{changed_lines, unified_diff};
pub(crate) use english::Message;
pub(crate) use english::{and_list, capitalised, counted, joined, listed};
pub(crate) use position::{Position, count_lines, line_around, line_offset, range_in};
pub use safe::SafeText;
pub(crate) use scan::{delimited_len, find_folded, indent, is_js_space, js_trim, without_bom};
pub(crate) use suggest::{did_you_mean, loose_key, nearest};
pub(crate) use untrusted::{Secret, Untrusted};
